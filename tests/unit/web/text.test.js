import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { toCurl } from '../../../web/js/core/curl.js';
import { explanation } from '../../../web/js/core/explain.js';
import { latest } from '../../../web/js/core/latest.js';
import { readFragment, writeFragment } from '../../../web/js/core/link.js';
import { sampleColour, THEMES } from '../../../web/js/core/palette.js';
import { toRle } from '../../../web/js/core/rle.js';
import { analysisSentence } from '../../../web/js/core/words.js';

test('RLE counts blank rows and columns, names high states, and keeps its lines short', () => {
  const cells = [
    [4, 3, 255],
    [0, 0, 1],
    [1, 0, 1],
    [2, 0, 25],
  ];
  assert.equal(
    toRle({ cells, width: 5, height: 4 }, { rule: '/2/256', states: 256 }),
    'x = 5, y = 4, rule = /2/256\n2ApA3$4.yO!\n',
  );
  const dotted = {
    cells: Array.from({ length: 100 }, (_, index) => [2 * index, 0]),
    width: 199,
    height: 1,
  };
  const [, ...lines] = toRle(dotted, { rule: 'B3/S23', states: 2 }).split('\n');
  assert.ok(lines.every((line) => line.length <= 70));
  assert.equal(lines.join(''), `${'ob'.repeat(99)}o!`);
});

test('spaceships are named by their reduced speed', () => {
  const ship = (period, dx, dy) =>
    analysisSentence({ kind: 'spaceship', from: 0, period, dx, dy }, 0);
  assert.equal(ship(4, 1, -1), 'It is a c/4 diagonal spaceship of period 4, heading up and right.');
  assert.match(ship(4, -2, 0), / c\/2 orthogonal .* heading left/);
  assert.match(ship(5, 0, 2), / 2c\/5 orthogonal/);
  assert.match(ship(1, 1, 0), / a c orthogonal/);
  assert.match(ship(6, -1, -2), / \(2,1\)c\/6 oblique/);
});

test('a fate that lies ahead says when', () => {
  assert.equal(analysisSentence({ kind: 'dies', from: 130 }, 0), 'It dies out at generation 130.');
  assert.equal(
    analysisSentence({ kind: 'oscillator', from: 1200, period: 2 }, 5),
    'At generation 1,200 it becomes an oscillator of period 2.',
  );
});

test('a death between two surviving counts is neither loneliness nor overcrowding', () => {
  const session = {
    rule: 'B36/S125',
    states: 2,
    life_like: { birth: [3, 6], survival: [1, 2, 5] },
  };
  const fates = [0, 3, 6].map(
    (neighbours) =>
      explanation({ state: 1, neighbours, next: 0, mark: null }, session).split('Next it ')[1],
  );
  assert.deepEqual(fates, ['dies of loneliness.', 'dies.', 'dies of overcrowding.']);
});

test('a fragment carries any token and a camera, and nonsense gives no camera', () => {
  const parts = { token: 'a+b&c=#%', camera: { x: -12.5, y: 4e12, zoom: 0.000001234 } };
  assert.deepEqual(readFragment(writeFragment(parts)), parts);
  assert.equal(readFragment('#token=a+b').token, 'a+b');
  for (const at of ['', '1,2', '1,2,0', 'a,b,c', '1,2,Infinity'])
    assert.equal(readFragment(`#at=${at}`).camera, null);
});

test('a shell hands curl the very text that the page sent', () => {
  const json = { name: 'it\'s $HOME `id` "x"' };
  const command = toCurl({ method: 'PATCH', url: 'http://host/?a=1&b=2', json }, true);
  const words = execFileSync(
    'sh',
    ['-c', `LIFED_TOKEN=T; curl() { printf '%s\\n' "$@"; }; ${command}`],
    { encoding: 'utf8' },
  );
  assert.deepEqual(words.trimEnd().split('\n'), [
    '-X',
    'PATCH',
    'http://host/?a=1&b=2',
    '-H',
    'Authorization: Bearer T',
    '-d',
    JSON.stringify(json),
  ]);
});

test('every theme keeps its three marks and its background apart by lightness alone', () => {
  const linear = (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce(
      (sum, weight, index) => sum + weight * linear(parseInt(colour.substr(1 + 2 * index, 2), 16)),
      0.05,
    );
  for (const { name, colours } of THEMES) {
    const levels = [0, 1, 2, 3]
      .map((mark) => luminance(sampleColour({ colours, states: 2 }, 'marks', mark)))
      .sort((a, b) => a - b);
    levels.slice(1).forEach((level, index) => assert.ok(level / levels[index] > 1.25, name));
  }
});

test('calls made during a run become one more run', async () => {
  const finishes = [];
  const run = latest(() => new Promise((finish) => finishes.push(finish)));
  const first = run();
  run();
  run();
  finishes[0]();
  await new Promise(setImmediate);
  finishes[1]();
  await first;
  assert.equal(finishes.length, 2);
});
