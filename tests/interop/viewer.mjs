// Streams a tileset over HTTP as a three.js page does, but draws nothing.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TilesRenderer } from '3d-tiles-renderer/three';
import { Box3, Matrix4, PerspectiveCamera, Sphere, Texture, Vector3 } from 'three';
import { GLTFGaussianSplatLoaderExtension } from 'three/addons/loaders/GLTFGaussianSplatLoaderExtension.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const PATIENCE_MS = 600_000;
const SETTLED_FRAMES = 5;
// Each frame walks the whole tree, so many short ones would take most of the time.
const FRAME_MS = 50;

// What the libraries expect of a browser.
globalThis.window = globalThis.self = globalThis;
globalThis.location = new URL('http://127.0.0.1/');
globalThis.ImageBitmap = class {};
globalThis.ProgressEvent = class extends Event {};
globalThis.requestAnimationFrame = (callback) => setTimeout(callback, 0);
globalThis.cancelAnimationFrame = (handle) => clearTimeout(handle);

/**
 * @typedef {object} View
 * @property {number} tiles
 * @property {number} triangles Counting each instance.
 * @property {number} splats
 * @property {number} strays Vertices that lie outside their tile's box.
 * @property {Box3} bounds Of the vertices, in the tileset's space.
 */

/**
 * @param {string} folder
 * @returns {Promise<import('node:http').Server>}
 */
async function serve(folder) {
    const server = createServer((request, response) => {
        const name = decodeURIComponent(request.url);
        readFile(path.join(folder, path.normalize(name))).then(
            (bytes) => response.end(bytes),
            () => response.writeHead(404).end());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
}

/**
 * @param {string} url
 * @returns {TilesRenderer} With no limit on its memory, or on its work in a frame.
 */
function newRenderer(url) {
    const tiles = new TilesRenderer(url);
    tiles.lruCache.maxSize = tiles.lruCache.maxBytesSize = Infinity;
    tiles.maxTilesProcessed = tiles.parseQueue.maxJobs = Infinity;
    tiles.downloadQueue.maxJobsPerOrigin = 64;
    const loader = new GLTFLoader(tiles.manager);
    loader.register((parser) => new GLTFGaussianSplatLoaderExtension(parser));
    // Node decodes no images; the validator reads them.
    loader.register(() => ({ name: 'no_images', loadTexture: async () => new Texture() }));
    tiles.manager.addHandler(/\.glb$/, loader);
    return tiles;
}

/**
 * @param {TilesRenderer} tiles
 * @param {() => void} beforeFrame
 * @returns {Promise<void>}
 */
async function settle(tiles, beforeFrame) {
    let failure = null;
    tiles.addEventListener('load-error', (event) => (failure = event.error));
    const deadline = Date.now() + PATIENCE_MS;
    for (let calm = 0; calm < SETTLED_FRAMES;) {
        beforeFrame();
        tiles.update();
        await sleep(FRAME_MS);
        if (failure !== null || Date.now() > deadline) {
            throw failure ?? new Error(`loading does not end: ${JSON.stringify(tiles.stats)}`);
        }
        const { queued, downloading, parsing } = tiles.stats;
        const isBusy = !tiles.root || queued + downloading + parsing > 0 ||
            tiles.processNodeQueue.running;
        calm = isBusy ? 0 : calm + 1;
    }
}

/**
 * @param {import('three').Mesh} mesh
 * @returns {Matrix4[]} From its vertices to the tileset's space, for each instance.
 */
function placesOf(mesh) {
    if (!mesh.isInstancedMesh) {
        return [mesh.matrixWorld];
    }
    return Array.from({ length: mesh.count }, (_, index) =>
        new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index).premultiply(mesh.matrixWorld));
}

/**
 * @param {View} view
 * @param {import('three').Mesh} mesh
 * @param {{containsPoint: (point: Vector3) => boolean}} box
 */
function measureMesh(view, mesh, box) {
    const positions = (mesh.splatGeometry ?? mesh.geometry).getAttribute('position');
    const point = new Vector3();
    for (const place of placesOf(mesh)) {
        if (mesh.isGaussianSplat) {
            view.splats += positions.count;
        } else {
            view.triangles += mesh.geometry.index.count / 3;
        }
        for (let i = 0; i < positions.count; i++) {
            point.fromBufferAttribute(positions, i).applyMatrix4(place);
            view.bounds.expandByPoint(point);
            view.strays += box.containsPoint(point) ? 0 : 1;
        }
    }
}

/**
 * @param {TilesRenderer} tiles
 * @returns {View}
 */
function measure(tiles) {
    const view = { tiles: 0, triangles: 0, splats: 0, strays: 0, bounds: new Box3() };
    tiles.forEachLoadedModel((scene, tile) => {
        if (!tiles.visibleTiles.has(tile)) {
            return;
        }
        view.tiles++;
        scene.updateMatrixWorld(true);
        scene.traverse((object) => {
            if (object.isMesh) {
                measureMesh(view, object, tile.engineData.boundingVolume.obb);
            }
        });
    });
    return view;
}

/**
 * What a camera that has the whole world in view comes to see.
 * @param {string} file The tileset.
 * @param {number} pixelError
 * @returns {Promise<View>}
 */
export async function view(file, pixelError) {
    const server = await serve(path.dirname(file));
    const name = encodeURIComponent(path.basename(file));
    const tiles = newRenderer(`http://127.0.0.1:${server.address().port}/${name}`);
    tiles.errorTarget = pixelError;
    const camera = new PerspectiveCamera(60, 1);
    tiles.setCamera(camera);
    tiles.setResolution(camera, 1080, 1080);

    const world = new Sphere();
    try {
        await settle(tiles, () => {
            if (tiles.getBoundingSphere(world)) {
                camera.position.set(0, 0, 3 * world.radius).add(world.center);
                camera.far = 5 * world.radius;
                camera.near = world.radius;
                camera.updateProjectionMatrix();
                camera.updateMatrixWorld();
            }
        });
        return measure(tiles);
    } finally {
        server.closeAllConnections();
        server.close();
        tiles.dispose();
    }
}
