import type { Animation, Model } from 'drawless';
import type { Content } from '../open/load.js';
import type { Stage } from '../stage/stage.js';
import { Value } from '../ui/value.js';

export interface Clip extends Animation {
  model: Model;
  /** Undefined is the first of the model's animations, with each other that moves different nodes. */
  index: number | undefined;
}

/** Drives the scene's time, for a model's animations or a demo that moves. */
export class Playback {
  readonly clips: Clip[];
  /** Undefined is the rest pose. */
  readonly clip = new Value<Clip | undefined>(undefined);
  readonly isPlaying = new Value(false);
  /** Seconds into the clip. */
  readonly time = new Value(0);

  constructor({ scene, ticked }: Stage, { models, moves }: Content) {
    this.clips = models.flatMap(clipsOf);
    this.time.listen((time) => {
      scene.time = time;
    });
    this.clip.listen((clip) => {
      this.time.set(0);
      for (const model of models) if (model.animations.length > 0) model.stop();
      clip?.model.play(clip.index);
      this.isPlaying.set(clip !== undefined);
    });
    this.isPlaying.listen((isPlaying) => isPlaying && this.clip.set(this.clip.get() ?? this.clips[0]));
    ticked.listen((seconds) => {
      if (this.isPlaying.get()) this.time.set((this.time.get() + seconds) % (this.clip.get()?.duration || Infinity));
    });
    if (moves && !matchMedia('(prefers-reduced-motion)').matches) this.isPlaying.set(true);
  }
}

function clipsOf(model: Model): Clip[] {
  const { animations } = model;
  const clips = animations.map(({ name, duration }, index) => ({
    name: name || `Animation ${index + 1}`,
    duration,
    model,
    index,
  }));
  const duration = animations.reduce((longest, each) => Math.max(longest, each.duration), 0);
  return clips.length > 1 ? [...clips, { name: 'All that combine', duration, model, index: undefined }] : clips;
}
