// Finds the installed browsers. CHROMIUM and FIREFOX name others.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function findProgram(setting, ...names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  return process.env[setting] ?? candidates.find(existsSync);
}

export function launchChromium() {
  const executablePath = findProgram('CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome');
  assert.ok(executablePath, 'Install Chromium, or set CHROMIUM to its path.');
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}
