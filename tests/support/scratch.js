import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'lifed-test-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new folder that is removed when the tests end. */
export const scratchFolder = () => mkdtempSync(join(root, 'scratch-'));
