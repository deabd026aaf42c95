// Other people's programs read what `cellar export` writes. ./dev test interop runs this, with the
// program in $CELLAR and the sample data, if there is any, in $CELLAR_SAMPLE_DATA.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { WGS84_ELLIPSOID } from '3d-tiles-renderer/three';
import { MathUtils, Vector3 } from 'three';
import { findErrors } from './validator.mjs';
import { view } from './viewer.mjs';

const DATA = process.env.CELLAR_SAMPLE_DATA;
const WITH_DATA = { skip: !fs.existsSync(DATA) && 'there is no sample data' };
const FULL_DETAIL = 0;
const LOW_DETAIL = 64;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cellar-interop-'));
after(() => fs.rmSync(scratch, { recursive: true }));

/** @returns {string} */
function newFolder() {
    return fs.mkdtempSync(path.join(scratch, 'case-'));
}

/**
 * @param {...string} words
 * @returns {string} Its output. A failure throws.
 */
function cellar(...words) {
    return execFileSync(process.env.CELLAR, words, { encoding: 'utf8', stdio: 'pipe' });
}

/**
 * @param {string} source
 * @returns {{folder: string, triangles: number, splats: number}}
 */
function cook(source) {
    const folder = path.join(newFolder(), 'cooked');
    return { ...JSON.parse(cellar('cook', source, '-o', folder, '--no-cache', '--json')), folder };
}

/**
 * @param {string} folder
 * @param {RegExp} pattern
 * @returns {string[]} The paths of the matching files, at any depth. There must be some.
 */
function findFiles(folder, pattern) {
    const names = fs.readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
    assert.notEqual(names.length, 0);
    return names.sort().map((name) => path.join(folder, name));
}

/**
 * Exports, and has every .glb validated.
 * @param {{folder: string}} cooked
 * @param {string} name
 * @param {...string} options
 * @returns {Promise<string>} The file's path.
 */
async function exportValid(cooked, name, ...options) {
    const folder = newFolder();
    cellar('export', cooked.folder, '-o', path.join(folder, name), ...options);
    for (const file of findFiles(folder, /\.glb$/)) {
        assert.deepEqual(await findErrors(file), []);
    }
    return path.join(folder, name);
}

/**
 * @param {string} rows CSV with the columns asset, x, y, z and sx.
 * @returns {string} A world in which "sail" is a triangle, 2 m high.
 */
function writeWorld(rows) {
    const folder = newFolder();
    const world = { assets: { sail: 'sail.obj' }, layers: [{ name: 'sea', placements: ['*.csv'] }] };
    fs.writeFileSync(path.join(folder, 'sail.obj'), 'v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n');
    fs.writeFileSync(path.join(folder, 'sails.csv'), `asset,x,y,z,sx\n${rows}`);
    fs.writeFileSync(path.join(folder, 'world.json'), JSON.stringify(world));
    return folder;
}

test('the validator finds a fault', async () => {
    const file = await exportValid(cook(writeWorld('sail,0,0,0,1')), 'sail.glb');
    fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('"count":3', '"count":9'), 'latin1');
    assert.notDeepEqual(await findErrors(file), []);
});

test('the sample world streams, with and without GPU instancing', async () => {
    const source = path.join(newFolder(), 'sample');
    cellar('new', '--sample', '--size', '1', source);
    const cooked = cook(source);
    await exportValid(cooked, 'sample.glb');

    const plain = await exportValid(cooked, 'the sample #1.json');
    const whole = await view(plain, FULL_DETAIL);
    const instanced = await view(await exportValid(cooked, 'a.json', '--gpu-instancing'), FULL_DETAIL);
    const far = await view(plain, LOW_DETAIL);

    // The difference is the skirts.
    assert(whole.triangles > cooked.triangles && whole.triangles < 1.07 * cooked.triangles);
    assert.equal(instanced.triangles, whole.triangles);
    const { levels } = JSON.parse(cellar('inspect', cooked.folder, '--json'));
    assert.equal(far.triangles, levels.at(-1).triangles);
    assert.deepEqual([whole.strays, instanced.strays, far.strays], [0, 0, 0]);
});

test('a world of many cells streams through external tilesets', async () => {
    const side = 60;
    const rows = Array.from({ length: side * side }, (_, i) =>
        `sail,${447_600 + 128 * (i % side)},0,${128 * Math.floor(i / side)},${i % 2 ? 1 : -1}`);
    const file = path.join(newFolder(), 'tileset.json');
    cellar('export', cook(writeWorld(rows.join('\n'))).folder, '-o', file);
    assert(findFiles(path.dirname(file), /\.json$/).length > 4);

    const whole = await view(file, FULL_DETAIL);
    assert.deepEqual([whole.triangles, whole.strays], [side * side, 0]);
});

test('on the globe, the anchor is at its place, with X to the east and Y up', async () => {
    const [longitude, latitude, height] = [-70.5, -33.25, 900];
    const file = await exportValid(cook(writeWorld('sail,447600,5,-300,1')), 'tileset.json',
        '--globe', `${longitude},${latitude},${height}`, '--anchor', '447600,5,-300');
    const seen = await view(file, FULL_DETAIL);

    const angles = [latitude, longitude].map(MathUtils.degToRad);
    const spot = WGS84_ELLIPSOID.getCartographicToPosition(...angles, height, new Vector3());
    const [east, north, up] = [new Vector3(), new Vector3(), new Vector3()];
    WGS84_ELLIPSOID.getEastNorthUpAxes(...angles, east, north, up);
    const corners = [spot, east.add(spot), up.multiplyScalar(2).add(spot)];
    const wanted = seen.bounds.clone().setFromPoints(corners);
    assert(seen.bounds.min.distanceTo(wanted.min) < 0.001);
    assert(seen.bounds.max.distanceTo(wanted.max) < 0.001);
    assert.equal(seen.strays, 0);
});

test('real models and scenes export as valid glTF, and as tiles', WITH_DATA, async (context) => {
    for (const folder of ['models', 'scenes']) {
        for (const source of findFiles(path.join(DATA, folder), /\.(glb|gltf|fbx|obj)$/)) {
            await context.test(path.relative(DATA, source), async () => {
                const cooked = cook(source);
                await exportValid(cooked, 'whole.glb');
                const whole = await view(await exportValid(cooked, 'tileset.json'), FULL_DETAIL);
                assert.deepEqual([whole.triangles, whole.strays], [cooked.triangles, 0]);
            });
        }
    }
});

test('three.js reads the splats of a real capture', WITH_DATA, async () => {
    const cooked = cook(findFiles(path.join(DATA, 'splats'), /\.ply$/)[0]);
    const whole = await view(await exportValid(cooked, 'tileset.json'), FULL_DETAIL);
    assert(cooked.splats > 0);
    assert.deepEqual([whole.splats, whole.strays], [cooked.splats, 0]);
});
