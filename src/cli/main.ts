import { Command, CommanderError, Option } from 'commander';
import { DEMOS } from '../demos/demos.js';
import { messageOf } from '../errors.js';
import { DEBUG_VIEWS, TONE_MAPS } from '../render/layout.js';
import { ENCODINGS, MAX_SAMPLES, RASTERS } from '../render/settings.js';
import { bake } from './bake.js';
import { doctor } from './doctor.js';
import { info } from './info.js';
import { notify, print, printError } from './output.js';
import * as parse from './parse.js';
import { renderBatch } from './render/batch.js';
import type { RenderOptions } from './render/options.js';
import { isPattern, type Job, planJobs } from './render/pattern.js';
import { render } from './render/render.js';
import { type ViewOptions, view } from './view/view.js';

declare const VERSION: string;

const MAX_FRAMES = 3600;

const choice = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices).default(choices[0]);
const JSON_OPTION = ['--json', 'print one JSON object, and nothing else, on standard output'] as const;
const EXTERNAL_OPTION = ['--allow-external', 'let the model read outside its folder, and from the network'] as const;
const demoNames = [...DEMOS.keys()].map((name) => `demo:${name}`);

function checkDemo(file: string | undefined, command: Command): void {
  if (file?.startsWith('demo:') && !demoNames.includes(file))
    command.error(`error: there is no ${file}; the demos are ${demoNames.join(', ')}`);
}

function plan(files: string[], { output, turntable }: RenderOptions, command: Command): Job[] {
  try {
    return planJobs(files, output, turntable);
  } catch (error) {
    return command.error(`error: ${messageOf(error)}`);
  }
}

const program = new Command('drawless')
  .description('A GPU-driven 3D renderer.')
  .version(VERSION)
  .configureOutput({ writeOut: print, writeErr: printError })
  .exitOverride();

program
  .command('render')
  .description('render models to PNGs')
  .argument('<files...>', `glTF, GLB, OBJ, PLY, STL or baked files or URLs, or ${demoNames.join(', ')}`)
  .requiredOption(
    '-o, --output <file.png>',
    'where to write; for many pictures a pattern with {name}, {folder}, {index} or {frame}',
    parse.pngPath,
  )
  .addOption(new Option('--size <WxH>', 'in pixels').argParser(parse.size).default(parse.size('1280x720'), '1280x720'))
  .option('--eye <x,y,z>', 'where the camera is; without it the model is framed', parse.point)
  .option('--target <x,y,z>', "what the camera looks at; default the model's middle", parse.point)
  .option(
    '--fov <degrees>',
    'vertical field of view',
    parse.number('degrees from 0.001 to 179', (x) => x >= 0.001 && x <= 179),
  )
  .option(
    '--ortho <height>',
    'orthographic, this many units tall',
    parse.number('a number above 0', (x) => x > 0),
  )
  .addOption(
    new Option('--camera <name>', "one of the file's cameras, by name or index").conflicts([
      'eye',
      'target',
      'fov',
      'ortho',
      'turntable',
    ]),
  )
  .option(
    '--turntable <frames>',
    'that many pictures of each file, from all round',
    parse.number(`a whole number from 1 to ${MAX_FRAMES}`, (x) => Number.isInteger(x) && x >= 1 && x <= MAX_FRAMES),
  )
  .option('--variant <name>', "one of the file's material variants")
  .option(
    '--time <seconds>',
    'of animations and demos; without it, the rest pose',
    parse.number('a number', Number.isFinite),
  )
  .option('--background <color>', 'transparent (the default), #rrggbb or environment', parse.background)
  .option('--environment <file>', "an equirectangular .hdr or .exr, as the only light but the model's own")
  .option(
    '--exposure <factor>',
    'multiplies all light',
    parse.number('a number of 0 or more', (x) => x >= 0),
  )
  .option(
    '--bloom <share>',
    'of the light too bright to show, which glows',
    parse.number('a number from 0 to 1', (x) => x >= 0 && x <= 1),
  )
  .addOption(choice('--tone-map <name>', 'none applies only the sRGB encoding', TONE_MAPS))
  .addOption(choice('--aa <switch>', "off takes one sample, at each pixel's centre", ['on', 'off']))
  .addOption(choice('--shadows <switch>', 'of the sun', ['on', 'off']))
  .addOption(choice('--occlusion <switch>', "of the environment's light", ['on', 'off']))
  .option(
    '--refine <samples>',
    'how long the picture is refined (default: 32, or 4 to 8 without a GPU)',
    parse.number(`a whole number from 0 to ${MAX_SAMPLES}`, (x) => Number.isInteger(x) && x >= 0 && x <= MAX_SAMPLES),
  )
  .addOption(choice('--encode <by>', 'who writes the draws', ENCODINGS))
  .addOption(choice('--raster <kind>', 'which rasteriser draws', RASTERS))
  .addOption(choice('--cull <switch>', 'culling changes the time, and never the picture', ['on', 'off']))
  .option(
    '--lod-error <pixels>',
    'how far detail may be off; 0 is full detail',
    parse.number('a number of 0 or more', (x) => x >= 0),
    1,
  )
  .option(
    '--memory-budget <MiB>',
    'for meshes and textures on the GPU (default: 512)',
    (text) => parse.number('a number of 1 or more', (x) => x >= 1)(text) * 2 ** 20,
  )
  .addOption(choice('--debug <view>', 'false colours that show how the frame is drawn', DEBUG_VIEWS))
  .option(...EXTERNAL_OPTION)
  .option(...JSON_OPTION)
  .action(async (files: string[], options: RenderOptions, command: Command) => {
    for (const file of files) checkDemo(file, command);
    if (options.eye && String(options.eye) === String(options.target))
      command.error('error: --eye and --target must differ');
    const jobs = plan(files, options, command);
    // A pattern gets the same report for any number of files.
    if (!isPattern(options.output)) await render(files[0], options);
    else if (!(await renderBatch(jobs, options))) process.exitCode = 1;
  });

program
  .command('view')
  .description('inspect a model in your browser; prints its URL, and serves until Ctrl+C')
  .argument(
    '[file]',
    `a glTF, GLB, OBJ, PLY, STL or baked file or URL, or ${demoNames.join(', ')}; without it, the gallery`,
  )
  .option(
    '--port <number>',
    'on loopback (default: any that is free)',
    parse.number('a whole number from 0 to 65535', (x) => Number.isInteger(x) && x >= 0 && x <= 65535),
  )
  .option('--no-open', 'do not start a browser')
  .option(EXTERNAL_OPTION[0], 'also serve the files that the model refers to outside its folder')
  .action((file: string | undefined, options: ViewOptions, command: Command) => {
    checkDemo(file, command);
    return view(file, options);
  });

program
  .command('bake')
  .description('write a model as one file that streams; needs no GPU')
  .argument('<file>', 'a glTF, GLB, OBJ, PLY or STL file or URL')
  .requiredOption('-o, --output <file.drawless>', 'where to write it', parse.bakedPath)
  .option('--no-progress', 'show no progress bar')
  .option(...EXTERNAL_OPTION)
  .option(...JSON_OPTION)
  .action(bake);

program
  .command('info')
  .description('say what a model holds; needs no GPU')
  .argument('<file>', 'a glTF, GLB, OBJ, PLY, STL or baked file or URL')
  .option(...EXTERNAL_OPTION)
  .option(...JSON_OPTION)
  .action(info);

program.command('doctor').description('show the adapter, or what to install if there is none').action(doctor);

try {
  await program.parseAsync();
  process.exit();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  notify(messageOf(error));
  process.exit(1);
}
