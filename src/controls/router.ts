import type { Input, Placed, Stage } from './stage.js';

/** One of the controls on an element. */
export interface Member {
  isEnabled(): boolean;
  covers(input: Placed): boolean;
  handle(input: Input): void;
}

const routers = new WeakMap<Stage, Router>();

/** Shares an element's input among its controls. A gesture stays with the viewport that it began in, and so do the keys. */
export class Router {
  private members: Member[] = [];
  private active: Member | undefined;
  private readonly pressed = new Set<number>();
  private readonly stopListening: () => void;

  static join(stage: Stage, member: Member): Router {
    const router = routers.get(stage) ?? new Router(stage);
    routers.set(stage, router);
    router.members.push(member);
    router.update();
    return router;
  }

  private constructor(private readonly stage: Stage) {
    this.stopListening = stage.listen((input) => this.route(input));
  }

  /** Call when a member was enabled or disabled. */
  update(): void {
    if (!this.active?.isEnabled()) this.active = undefined;
    this.stage.claim(this.members.some((member) => member.isEnabled()));
  }

  leave(member: Member): void {
    this.members = this.members.filter((each) => each !== member);
    if (this.active === member) this.active = undefined;
    this.update();
    if (this.members.length > 0) return;
    this.stopListening();
    routers.delete(this.stage);
  }

  private route(input: Input): void {
    const enabled = this.members.filter((member) => member.isEnabled());
    if (input.type === 'hover') {
      enabled[0]?.handle(input);
      return;
    }
    if (input.type === 'down' || input.type === 'wheel') {
      // Later views are drawn over earlier ones.
      const member = this.pressed.size > 0 ? this.active : enabled.findLast((each) => each.covers(input));
      if (!member) return;
      if (member !== this.active) this.active?.handle({ type: 'blur' });
      this.active = member;
      if (input.type === 'down') this.pressed.add(input.id);
    }
    if (input.type === 'up' || input.type === 'cancel') this.pressed.delete(input.id);
    if (input.type === 'keydown') this.active ??= enabled[0];
    this.active?.handle(input);
  }
}
