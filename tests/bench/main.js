// Runs the benchmarks in rows/ and prints a Markdown table for each file. A file there exports:
//
//     export const title = 'Tiles';
//     export const rows = { name: async () => [{ work, lifed, peer, result, target, met }, ...] };
//
// `met` is true, false, or left out where there is no target. The rest are text, and all but `work`
// are optional. A row throws when an answer is wrong, and only that fails the run: a busy machine
// can miss any target. harness.js has the tools.

import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const COLUMNS = ['work', 'lifed', 'peer', 'result', 'target', 'verdict'];
const HEADINGS = ['Work', 'lifed', 'Peer', 'Result', 'Target', ''];
const VERDICTS = { true: 'met', false: 'MISSED' };

function printTable(title, lines) {
  const table = [HEADINGS, ...lines.map((line) => COLUMNS.map((column) => line[column] ?? ''))];
  const widths = HEADINGS.map((_, i) => Math.max(3, ...table.map((cells) => cells[i].length)));
  table.splice(1, 0, widths.map((width) => '-'.repeat(width)));
  console.log(`\n### ${title}\n`);
  for (const cells of table) {
    console.log(`| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`);
  }
}

async function runRow(name, row) {
  process.stderr.write(`measuring ${name}\n`);
  try {
    return (await row()).map((line) => ({ ...line, verdict: VERDICTS[line.met] }));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
    return [{ work: name, verdict: 'FAILED' }];
  }
}

const only = process.argv[2] ?? '';
const folder = new URL('rows/', import.meta.url);
const [known, all] = [[], []];
const kernel = process.env.LIFED_KERNEL ? `, LIFED_KERNEL=${process.env.LIFED_KERNEL}` : '';
console.log(`${cpus()[0].model}, ${cpus().length} cores${kernel}`);
for (const file of readdirSync(folder).sort()) {
  const { title, rows } = await import(new URL(file, folder));
  const lines = [];
  for (const [row, run] of Object.entries(rows)) {
    const name = `${file.replace('.js', '')}/${row}`;
    known.push(name);
    if (name.includes(only)) {
      lines.push(...(await runRow(name, run)));
    }
  }
  if (lines.length > 0) {
    printTable(title, lines);
  }
  all.push(...lines);
}
if (all.length === 0) {
  console.error(`No row's name holds "${only}". The rows are ${known.join(', ')}.`);
  process.exitCode = 2;
} else {
  const count = (verdict) => all.filter((line) => line.verdict === verdict).length;
  console.log(`\n${count('met')} met, ${count('MISSED')} missed, ${count('FAILED')} failed.`);
}
