import { type Child, h } from './dom.js';
import { iconButton } from './widgets.js';

/** Shows a modal sheet, which leaves the page when it is closed. */
export function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = () => dialog.close();
  const dialog: HTMLDialogElement = h(
    'dialog',
    { ariaLabel: title, onclose: () => dialog.remove() },
    h('header', {}, h('h2', {}, title), iconButton('Close', close, 'close')),
    h('div.dialog-body', {}, ...children),
  );
  // Only the backdrop is the dialog itself.
  dialog.addEventListener('click', ({ target }) => target === dialog && close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}
