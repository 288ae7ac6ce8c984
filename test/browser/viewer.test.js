// The viewer as its user meets it: by the names of its controls, and by what the picture shows.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { bake } from '../../dist/node/bake.js';
import { ASSETS, hasAssets, needingAssets } from '../support/assets.js';
import { knobblyRing, plyOf } from '../support/baked.js';
import { useChromium } from '../support/chromium.js';
import { encodeImage, quadGltf, useFolder } from '../support/gltf.js';
import { countPixels, image, pixelAt } from '../support/pictures.js';
import { useServer } from '../support/server.js';
import { useViewCommand } from '../support/view.js';
import { HOSTILE, heap, skid } from '../support/viewer-models.js';

const LAPTOP = { width: 960, height: 600 };
const SITE = '/some/where/';
const FILES = { 'skid.gltf': JSON.stringify(skid()), 'heap.gltf': JSON.stringify(heap()), 'broken.glb': 'not a model' };

const server = useServer((path, response) => {
  const name = path.slice(SITE.length);
  if (!path.startsWith(SITE)) return undefined;
  // It starts, and never ends.
  if (name === 'slow.glb') return response.writeHead(200, { 'content-length': 4e6 }).write(Buffer.alloc(1e6));
  return FILES[name] ?? (existsSync(`dist/viewer/${name}`) ? readFileSync(`dist/viewer/${name}`) : undefined);
});
const browser = useChromium({ viewport: LAPTOP, reducedMotion: 'reduce' });
const write = useFolder();
const startCommand = useViewCommand();
let page;

beforeAll(async () => {
  ({ page } = browser);
  await page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (options) {
      window.device = await requestDevice.call(this, options);
      return window.device;
    };
  });
});

const eventually = (read) => expect.poll(read, { timeout: 150_000, interval: 200 });
const named = (role, name, within = page) => within.getByRole(role, { name, exact: true });
const press = (name, within) => named('button', name, within).click();
const textOf = (locator) => locator.textContent();
const fact = (name) => page.locator(`.panel.open dt:text-is("${name}") + dd`).textContent();
const subject = () => textOf(page.locator('.subject h2'));
const rows = () => page.getByRole('treeitem').evaluateAll((all) => all.map((row) => row.ariaLabel));
const selectedRows = () =>
  page.getByRole('treeitem', { selected: true }).evaluateAll((all) => all.map((row) => row.ariaLabel));
const opened = (title) => named('heading', title, page.getByRole('banner')).waitFor();
/** What is selected is tinted. */
const deselect = () => page.keyboard.press('Escape');
const search = (text) => page.getByRole('searchbox').fill(text);

/** Where the picture is of one pure colour: 0 red, 1 green or 2 blue. */
function patchOf(picture, channel) {
  const patch = { count: 0, left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      if (!pixelAt(picture, x, y).every((value, i) => (i === channel || i === 3 ? value > 245 : value < 10))) continue;
      const { count, left, right, top } = patch;
      Object.assign(patch, {
        count: count + 1,
        left: Math.min(left, x),
        right: Math.max(right, x + 1),
        top: Math.min(top, y),
        bottom: y + 1,
      });
    }
  }
  const { left, right, top, bottom } = patch;
  return { ...patch, x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

const patch = async (channel) => patchOf(await browser.screenshot(), channel);
async function colorsShown() {
  const picture = await browser.screenshot();
  return ['red', 'green', 'blue'].filter((_, channel) => patchOf(picture, channel).count > 20).join(' ');
}
const clickPicture = (x, y, options) => page.locator('canvas').click({ position: { x, y }, ...options });

/** The skid's camera shows 12 units from top to bottom. Gives the pixels of one. */
async function lookSquarely() {
  await press('Look');
  await named('combobox', 'Camera').selectOption('Elevation');
  const unit = (await page.locator('canvas').boundingBox()).height / 12;
  await eventually(async () => Math.abs((await patch(0)).width - 2 * unit)).toBeLessThan(1.5);
  await press('Details');
  return unit;
}

async function openUrl(name) {
  await press('Open');
  await named('textbox', 'URL of a model').fill(`${server.url}${SITE}${name}`);
  await press('Open URL');
}

/** Drags files or folders from the disk onto the page. */
async function drop(...files) {
  const browserInput = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await browserInput.send('Input.dispatchDragEvent', {
      type,
      x: 480,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

describe('the static build, from a sub-path', () => {
  test('opens ?src, and shows names from the file as text', async () => {
    await page.goto(`${server.url}${SITE}index.html?src=skid.gltf`);
    await opened('skid.gltf');
    await eventually(colorsShown).toBe('red green blue');
    expect(await rows()).toEqual(['Skid', HOSTILE, 'Elevation']);
    await named('treeitem', HOSTILE).click();
    expect(await subject()).toBe(HOSTILE);
    expect(await named('region', 'Properties').locator('dt, dd').allTextContents()).toEqual([HOSTILE, HOSTILE]);
    expect(await page.evaluate(() => [window.injected, document.querySelector('b, [onerror]')])).toEqual([
      undefined,
      null,
    ]);
    expect(server.requests.filter((path) => !path.startsWith(SITE))).toEqual([]);
  });

  test('a click in the picture selects, reveals the row and shows the properties', async () => {
    await lookSquarely();
    const [pump, valve] = [await patch(0), await patch(1)];
    await clickPicture(pump.x, pump.y);
    await eventually(selectedRows).toEqual(['Pump P-101']);
    const shown = await Promise.all(['maker', 'duty › head', 'Triangles', 'Size (m)'].map(fact));
    expect(shown).toEqual(['Acme', '32', '12', '2.000 × 1.000 × 1.000']);
    await clickPicture(valve.x, valve.y, { modifiers: ['Control'] });
    await eventually(subject).toBe('2 objects selected');
    await deselect();
    expect(await selectedRows()).toEqual([]);
  });

  test('the keyboard searches and walks the tree', async () => {
    await page.keyboard.press('/');
    await page.keyboard.type('ACME p-1');
    await eventually(rows).toEqual(['Pump P-101']);
    await page.keyboard.press('Enter');
    expect(await subject()).toBe('Pump P-101');
    await search('');
    await page.getByRole('tree').focus();
    for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowDown', 'Space']) await page.keyboard.press(key);
    expect([await rows(), await selectedRows()]).toEqual([['Skid', HOSTILE, 'Elevation'], [HOSTILE]]);
  });

  test('hide, x-ray, isolate and show all', async () => {
    await press('Hide');
    await eventually(colorsShown).toBe('red green');
    await press('Show all');
    await named('treeitem', 'Skid').click();
    await press('X-ray');
    await eventually(colorsShown).toBe('blue');
    await press('X-ray others');
    await deselect();
    await eventually(colorsShown).toBe('red green');
    await press('Show all');
    await search('valve');
    await named('treeitem', 'Valve V-7').click();
    await press('Isolate');
    await deselect();
    await eventually(colorsShown).toBe('green');
    await search('');
    await named('treeitem', 'Pump P-101').waitFor();
    expect(await page.locator('.unseen:visible .name').allTextContents()).toEqual(['Pump P-101', HOSTILE, 'Elevation']);
    await press('Show all');
  });

  test('a measurement snaps to corners, and its label follows the camera', async () => {
    await lookSquarely();
    const { left, right, top, bottom } = await patch(0);
    await press('Measure');
    await clickPicture(left + 4, top + 3);
    await page.getByText('Choose the second point').waitFor();
    await clickPicture(right - 4, bottom - 3);
    await page.getByText('Choose the first point').waitFor();
    await press('Done');
    const label = page.locator('.overlay text');
    expect(await textOf(label)).toBe(`${Math.sqrt(5).toFixed(3)} m`);
    const before = await label.boundingBox();
    await page.mouse.move(480, 150);
    await page.mouse.down({ button: 'right' });
    await page.mouse.move(500, 190);
    await page.mouse.up({ button: 'right' });
    await eventually(async () => Math.round((await label.boundingBox()).y - before.y)).toBe(40);
  });

  test('a screenshot has the picture and the measurement', async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), press('Save a screenshot')]);
    const { data, info } = await sharp(await download.path())
      .raw()
      .toBuffer({ resolveWithObject: true });
    const saved = { ...info, data };
    expect([download.suggestedFilename(), patchOf(saved, 2)]).toEqual(['skid.png', await patch(2)]);
    expect(countPixels(saved, (pixel) => pixel.join() === '214,36,110,255')).toBeGreaterThan(300);
    await press('Tools');
    await press('Remove', named('group', 'Measurement'));
    expect(await page.locator('.overlay text').count()).toBe(0);
  });

  test('sections are added, slid, flipped and removed, up to six', async () => {
    const unit = await lookSquarely();
    await press('Tools');
    await press('Cut across X');
    await eventually(colorsShown).toBe('red green');
    await named('slider', 'Position').fill('0.25');
    await eventually(colorsShown).toBe('red');
    expect(Math.abs((await patch(0)).width - 1.5 * unit)).toBeLessThan(2);
    await press('Flip');
    await eventually(colorsShown).toBe('red green blue');
    const pump = await patch(0);
    expect(Math.abs(pump.width - 0.5 * unit)).toBeLessThan(2);
    await press('On a face');
    await clickPicture(pump.x, pump.y);
    await named('group', 'Section Face').waitFor();
    expect(await textOf(named('group', 'Section Face').locator('output'))).toMatch(/^0\.49\d m$/);
    for (let i = 0; i < 4; i++) await press('Cut across Y');
    expect(await named('button', 'Cut across Z').isDisabled()).toBe(true);
    for (let i = 0; i < 6; i++) await named('button', 'Remove').first().click();
    await eventually(async () => Math.abs((await patch(0)).width - 2 * unit)).toBeLessThan(2);
  });

  test('an animation is scrubbed and played, and a variant put on', async () => {
    const unit = await lookSquarely();
    const rest = await patch(1);
    await named('slider', 'Time').fill('1');
    await eventually(async () => Math.abs(rest.y - (await patch(1)).y - unit)).toBeLessThan(1.5);
    await press('Play');
    await eventually(() => named('slider', 'Time').inputValue()).not.toBe('1');
    await press('Pause');
    await named('combobox', 'Animation').selectOption('Rest pose');
    await eventually(() => patch(1)).toEqual(rest);
    await press('Look');
    await named('combobox', 'Variant').selectOption({ label: HOSTILE });
    await eventually(colorsShown).toBe('green blue');
    await named('combobox', 'Variant').selectOption('Default');
  });

  test('in perspective a near face grows, and flying moves the eye', async () => {
    const unit = await lookSquarely();
    await press('Look');
    await named('radio', 'Perspective').check();
    await eventually(async () => (await patch(1)).height - unit).toBeGreaterThan(1);
    const before = await patch(1);
    await press('Fly');
    await page.keyboard.press('d');
    await eventually(async () => (await patch(1)).x).toBeLessThan(before.x);
    await press('Fly');
    await lookSquarely();
  });

  test('the statistics follow the switches and the viewports', async () => {
    await press('Speed');
    await eventually(() => fact('Objects drawn')).toBe('3 of 3');
    await named('radio', 'Direct').check();
    await named('rowheader', 'direct').waitFor();
    expect(await fact('Triangles drawn')).toBe('36 of 36');
    expect(Number.parseFloat(await fact('GPU time'))).toBeGreaterThan(0);
    expect(await textOf(named('region', 'GPU time by pass'))).toMatch(/hardware raster.*shade/);
    await named('radio', 'GPU').check();
    await press('Four viewports');
    // From the right, the blue cube hides the others.
    await eventually(
      async () => (await patch(2)).bottom > 300 && Number.parseInt(await fact('Objects drawn'), 10),
    ).toBeGreaterThan(9);
    await press('Four viewports');
  });

  test('at phone width every control is within the screen, and a panel makes room for itself', async () => {
    await page.setViewportSize({ width: 390, height: 700 });
    await press('Objects');
    await named('treeitem', 'Skid').click();
    for (const panel of ['Details', 'Tools', 'Look', 'Speed', 'Objects']) {
      await press(panel);
      const outside = await page
        .locator(':is(button, input, select):visible')
        .evaluateAll((all) =>
          all
            .filter((each) => each.getBoundingClientRect().left < 0 || each.getBoundingClientRect().right > 390)
            .map((each) => each.outerHTML),
        );
      expect(outside).toEqual([]);
    }
    const heightOfPicture = async () => (await page.locator('canvas').boundingBox()).height;
    const withPanel = await heightOfPicture();
    await press('Objects');
    expect((await heightOfPicture()) - withPanel).toBeGreaterThan(200);
    await page.setViewportSize(LAPTOP);
    await deselect();
  });

  test('a bad file is explained, a slow one is cancelled, and the model stays', async () => {
    await openUrl('broken.glb');
    expect(await textOf(page.getByRole('alert'))).toMatch(
      /cannot be opened.*broken\.glb: it is neither a GLB.*export it/,
    );
    await drop(write('notes.txt', 'hello'));
    await page.getByText('There is no model among these files').waitFor();
    await openUrl('slow.glb');
    await page.getByText('Reading 1.0 MB of 4.0 MB').waitFor();
    expect(await page.getByRole('progressbar').evaluate((bar) => bar.position)).toBeCloseTo(0.1);
    await press('Cancel');
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
    expect([await page.getByRole('alert').count(), await rows()]).toEqual([0, expect.arrayContaining(['Skid'])]);
    await lookSquarely();
  });

  test('an OBJ is dropped with its files, whose maps are mixed, and one that is missing is named', async () => {
    const plain = (name, color) =>
      encodeImage(
        'png',
        image(2, 2, () => color),
      ).then((png) => write(name, png));
    await drop(
      write('sign.OBJ', 'mtllib sign.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n'),
      write('sign.mtl', 'newmtl m\nmap_Kd C:\\maps\\magenta.png\nmap_d white.png\nmap_Ke gone.png\nKs 0\n'),
      await plain('magenta.png', [255, 0, 255]),
      await plain('white.png', [255, 255, 255]),
    );
    await opened('sign.OBJ');
    await page.getByText('gone.png: it is not among the files').waitFor({ state: 'attached' });
    const isMagenta = ([red, green, blue]) => Math.min(red, blue) > green + 80;
    await eventually(async () => countPixels(await browser.screenshot(), isMagenta)).toBeGreaterThan(5000);
  });

  test('a folder is chosen, and a folder, a file and an environment are dropped', async () => {
    const plain = (color) =>
      encodeImage(
        'png',
        image(2, 2, () => color),
      );
    const json = JSON.stringify(quadGltf('maps/a%20b.png'));
    write('folder/maps/a b.png', await plain([0, 0, 255]));
    await press('Open');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Choose a folder')]);
    await chooser.setFiles(dirname(write('folder/chosen.gltf', json)));
    await opened('chosen.gltf');
    await eventually(colorsShown).toBe('blue');

    write('dropped/maps/red.png', await plain([255, 0, 0]));
    await drop(dirname(write('dropped/one.gltf', quadGltf('maps/red.png'))), write('two.gltf', {}));
    await press('dropped/one.gltf');
    await eventually(colorsShown).toBe('red');

    const green = Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\0\x80\0\x81\0\x80\0\x81', 'latin1');
    await drop(write('green.hdr', green));
    await press('Look');
    await named('radio', 'None').check();
    await named('radio', 'Scene').check();
    await eventually(colorsShown).toBe('red green');
    await named('slider', 'Exposure').fill('-1');
    await eventually(colorsShown).toBe('red');
    await named('radio', 'Light').check();
  });

  test('a tree of 100,000 has few elements, and a setting that is refused is undone each time', async () => {
    await openUrl('heap.gltf');
    await opened('heap.gltf');
    await page.getByRole('tree').press('End');
    expect(await rows()).toContain('Ball 99999');
    expect(await page.locator('.tree-row').count()).toBeLessThan(50);
    await search('ball 4242');
    await page.getByText('20 matches').waitFor();
    await press('Speed');
    await eventually(() => fact('Objects drawn')).toMatch(/of 100K$/);
    for (let i = 0; i < 2; i++) {
      await named('radio', 'Direct').click();
      expect(await textOf(page.getByRole('alert'))).toMatch(
        /too large for that setting.*encode 'direct' draws at most/,
      );
      expect(await named('radio', 'GPU').isChecked()).toBe(true);
      await press('Dismiss');
    }
    await eventually(colorsShown).toBe('red');
  });

  test('a demo opens from the gallery, and again after the GPU is lost for good', async () => {
    await press('Open');
    const loadPictures = (all) => Promise.all(all.map((picture) => picture.decode().then(() => picture.naturalWidth)));
    expect(await page.locator('.card img').evaluateAll(loadPictures)).toEqual([480, 480, 480, 480]);
    await page.getByRole('button', { name: 'Planetary gearbox' }).click();
    await opened('Planetary gearbox');
    expect(new URL(page.url()).search).toBe('?demo=gearbox');
    await page.evaluate(() => {
      const { requestAdapter } = GPU.prototype;
      GPU.prototype.requestAdapter = async () => {
        GPU.prototype.requestAdapter = requestAdapter;
        return null;
      };
      window.device.destroy();
    });
    expect(await textOf(page.getByRole('alert'))).toContain('The GPU stopped answering');
    await press('Restart the viewer');
    await eventually(rows).toContain('Planets');
    await page.getByText(/ of [\d,]+ triangles/).waitFor();
  });
});

test('drawless view streams a baked file by ranges, and says so when a page cannot be had', async () => {
  const path = write('ring.drawless');
  await bake(write('ring.ply', plyOf(knobblyRing(60))), path);
  const { url } = await startCommand([path, '--no-open']);
  const statuses = [];
  const listen = (response) =>
    new URL(response.url()).pathname.endsWith('.drawless') && statuses.push(response.status());
  page.on('response', listen);
  await page.goto(url.href);
  await opened('ring.drawless');
  // Its top has about a hundred.
  await eventually(() => textOf(page.locator('.headline'))).toMatch(/^\d+,\d{3} of 14,400 triangles/);
  page.off('response', listen);
  expect(new Set(statuses)).toEqual(new Set([206]));

  write('ring.drawless', readFileSync(path).fill(0, 32, 2000));
  await page.reload();
  expect(await textOf(page.getByRole('alert'))).toContain('fails its checksum');
});

describe.skipIf(!hasAssets)(needingAssets('drawless view, on the clinic'), () => {
  test('find a part by name, click it, isolate it, cut a section, measure', async () => {
    const name = 'IfcStairFlight 1Qj_TeRaL3sQOJS_Vp7NV9';
    const { url } = await startCommand([join(ASSETS, 'scenes/bim-clinic/clinic.glb'), '--no-open']);
    await page.goto(url.href);
    await opened('clinic.glb');
    await search('stairflight 1qj_');
    // Each tread and riser has the flight's name.
    await page.getByText('27 matches').waitFor();
    await named('treeitem', name).first().click();
    expect(await subject()).toBe(name);
    await press('Select all');
    const size = (await fact('Size (m)')).split(' × ').map(Number);

    await press('Isolate');
    await eventually(() => textOf(page.locator('.headline'))).toMatch(/^\d{2,3} of [\d.]+M triangles/);
    await deselect();
    // The backdrop is the same along each row, so what differs from a row's first pixel is the stair.
    const stairPixels = async () => {
      const picture = await browser.screenshot();
      const found = [];
      for (let y = 90; y < picture.height - 110; y++) {
        const isStair = (x) =>
          [-3, 0, 3].every((by) => Math.abs(pixelAt(picture, x + by, y)[2] - pixelAt(picture, 1, y)[2]) > 12);
        for (let x = 4; x < picture.width - 4; x++) if (isStair(x)) found.push([x, y]);
      }
      return found;
    };
    const whole = await stairPixels();
    await clickPicture(...whole[whole.length >> 1]);
    await eventually(subject).toBe(name);

    await press('Section');
    await deselect();
    await eventually(async () => (await stairPixels()).length).toBeLessThan(whole.length * 0.75);
    const cut = await stairPixels();
    expect(cut.length).toBeGreaterThan(whole.length * 0.25);

    await press('Measure');
    await clickPicture(...cut[Math.floor(cut.length * 0.1)]);
    await page.getByText('Choose the second point').waitFor();
    await clickPicture(...cut[Math.floor(cut.length * 0.9)]);
    const [number, unit] = (await textOf(named('group', 'Measurement').locator('strong'))).split(' ');
    const metres = Number(number) / (unit === 'mm' ? 1000 : 1);
    expect(metres).toBeGreaterThan(size[1] / 8);
    expect(metres).toBeLessThan(Math.hypot(...size));
  });
});

test('without WebGPU it says so, and what to do', async () => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.goto(`${server.url}${SITE}index.html?demo=office`);
  expect(await textOf(page.getByRole('alert'))).toMatch(/needs WebGPU.*does not offer it.*Chrome, Edge/);
});
