// Every pattern in Golly's collection must step to bgolly's population, or be refused for its rule.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { bgolly, gollyAlgorithm, run, tryRun } from '../support/run.js';
import { scratchFolder } from '../support/scratch.js';

const COLLECTION = process.env.GOLLY_PATTERNS ?? '/usr/share/golly/Patterns';
const GENERATIONS = 256;
const CLEAR_REFUSAL = /The rule ".+" is (unknown|a .+ not supported)|only the games|state 6/;

function findPatterns(folder) {
  return readdirSync(join(COLLECTION, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = join(folder, entry.name);
    if (entry.isDirectory()) {
      return findPatterns(name);
    }
    return /\.(rle|lif|mcl?)(\.gz)?$/.test(name) ? [name] : [];
  });
}

function isHistory(path) {
  const bytes = readFileSync(path);
  return /^(x.*rule ?=|#R) ?LifeHistory/m.test(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes);
}

/** bgolly runs LifeHistory as a rule table, and only its odd states are alive. */
async function historyPopulation(path, args) {
  const output = join(scratchFolder(), 'result.rle');
  const rules = join(COLLECTION, '../Rules/');
  await bgolly(['-a', 'RuleLoader', '-s', rules, ...args, '-o', output, path]);
  const body = readFileSync(output, 'latin1').replace(/^[#x].*|\n/gm, '');
  return [...body.matchAll(/(\d*)[ACE]/g)].reduce((sum, [, count]) => sum + Number(count || 1), 0);
}

async function gollyPopulation(path, start) {
  // bgolly steps to multiples of -i.
  const target = Math.ceil(start.generation / GENERATIONS + 1) * GENERATIONS;
  const args = ['-m', target, '-i', start.board || start.rule.startsWith('B0') ? 1 : GENERATIONS];
  if (isHistory(path)) {
    return { generation: target, population: await historyPopulation(path, args) };
  }
  const algorithm = gollyAlgorithm(start.rule);
  const quick = algorithm === 'HashLife' && !/\.mc(\.gz)?$/.test(path);
  const printed = await bgolly(['-a', quick ? 'QuickLife' : algorithm, ...args, path]);
  const last = printed.trim().split('\n').at(-1).replaceAll(',', '');
  const [generation, population] = last.split(':').map(Number);
  return { generation, population };
}

async function check(path) {
  const { status, stdout, stderr } = await tryRun([path, '--format', 'summary']);
  if (status !== 0) {
    assert.match(stderr, CLEAR_REFUSAL);
    return 'refused';
  }
  const start = JSON.parse(stdout);
  const expected = await gollyPopulation(path, start);
  const steps = expected.generation - start.generation;
  assert.ok(steps >= GENERATIONS, 'bgolly did not step it');
  const end = JSON.parse(await run([path, '--generations', steps, '--format', 'summary']));
  assert.equal(
    end.population,
    expected.population,
    `${end.population} cells, not ${expected.population}`,
  );
  return 'agree';
}

const names = findPatterns('').filter((name) => name.includes(process.argv[2] ?? ''));
const counts = { agree: 0, refused: 0, failed: 0 };
for (const name of names) {
  try {
    counts[await check(join(COLLECTION, name))]++;
  } catch (error) {
    counts.failed++;
    console.log(`FAILED ${name}: ${error.message}`);
  }
}
console.log(
  `${names.length} patterns: ${counts.agree} agree with bgolly, ` +
    `${counts.refused} are refused for their rule, ${counts.failed} failed`,
);
process.exitCode = counts.failed || !counts.agree ? 1 : 0;
