// The only makers of elements. A string is always a text node: nothing in the viewer parses HTML.
export type Child = Node | string | false | undefined;
type Tags = HTMLElementTagNameMap;
type Properties<E> = Partial<Omit<E, 'innerHTML' | 'outerHTML' | 'style'>>;

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

/** An element, from a tag with classes such as `p.hint.small`. */
export function h<T extends keyof Tags>(
  selector: T | `${T}.${string}`,
  properties: Properties<Tags[T]> = {},
  ...children: Child[]
): Tags[T] {
  const [tag, ...classes] = selector.split('.');
  const element = Object.assign(document.createElement(tag as T), properties);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export function svg(tag: string, attributes: Record<string, string | number> = {}, ...children: Child[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}
