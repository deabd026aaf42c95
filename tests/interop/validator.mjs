// Khronos's glTF validator.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import validator from 'gltf-validator';

const ERROR_SEVERITY = 0;

/**
 * This release is older than KHR_gaussian_splatting, and refuses the names of its attributes.
 * @param {{code: string, pointer?: string}} issue
 * @returns {boolean}
 */
function isAboutSplats(issue) {
    return issue.code === 'MESH_PRIMITIVE_INVALID_ATTRIBUTE' &&
        issue.pointer.includes('/attributes/KHR_gaussian_splatting:');
}

/**
 * The errors in a .glb and in the files that it names.
 * @param {string} file
 * @returns {Promise<string[]>}
 */
export async function findErrors(file) {
    const report = await validator.validateBytes(new Uint8Array(await readFile(file)), {
        maxIssues: 0,
        externalResourceFunction: async (uri) =>
            new Uint8Array(await readFile(path.join(path.dirname(file), decodeURIComponent(uri)))),
    });
    return report.issues.messages
        .filter((issue) => issue.severity === ERROR_SEVERITY && !isAboutSplats(issue))
        .map((issue) => `${file}: ${issue.pointer ?? ''}: ${issue.message}`);
}
