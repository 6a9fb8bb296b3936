// Every session, each with a live picture.

import { ruleName } from '../core/rules.js';
import { compact, counted } from '../core/words.js';
import { sessionLink, sessionPath } from '../net/api.js';
import { Stream } from '../net/stream.js';
import { SessionThumbnail } from '../render/thumbnail.js';
import { button, iconButton } from './controls.js';
import { errorLine, openDialog } from './dialog.js';
import { h, setText } from './dom.js';
import { confirmDelete, openNewSession, openRename } from './sessions.js';

/** @import {Role, Session} from '../core/types.js' */
/** @import {Api} from '../net/api.js' */

const REFRESH_MS = 1500;
const THUMBNAIL_MS = 100;
const FLASH_SAFE_THUMBNAIL_MS = 400;

/**
 * @typedef {{api: Api, role: Role, flashSafe: boolean, current?: string, note?: string}} Options
 */

class Card {
  /** @type {Stream | null} */
  #stream = null;
  /** @type {SessionThumbnail | null} */
  #thumbnail = null;
  #timer = 0;

  /**
   * @param {Options} options
   * @param {Session} session
   * @param {(work: () => Promise<unknown>) => void} act
   */
  constructor(options, session, act) {
    const { api, role, current } = options;
    this.options = options;
    this.session = session;
    this.canvas = h('canvas', { 'aria-hidden': 'true' });
    this.name = h('strong');
    this.facts = h('small');
    const rename = () =>
      new Promise((done) => openRename(api, this.session).addEventListener('close', done));
    const fork = () => api.json('POST', sessionPath(session.id, '/fork'), { json: {} });
    this.element = h(
      'li.card',
      {},
      h(
        'a',
        { href: sessionLink(session.id), 'aria-current': session.id === current && 'page' },
        this.canvas,
        this.name,
        this.facts,
      ),
      role === 'owner' &&
        h(
          'div.card-actions',
          {},
          iconButton('draw', 'Rename', () => act(rename)),
          iconButton('fork', 'Fork', () => act(fork)),
          iconButton('trash', 'Delete', () => act(() => confirmDelete(api, this.session))),
        ),
    );
    // Only the cards in sight hold a stream.
    this.observer = new IntersectionObserver((entries) =>
      entries.at(-1)?.isIntersecting ? this.#watch() : this.#rest(),
    );
    this.observer.observe(this.element);
  }

  /** @param {Session} session */
  update(session) {
    this.session = session;
    const { name, rule, generation, running, viewers } = session;
    const facts = [
      ruleName(rule) ?? rule,
      `gen ${compact(generation)}`,
      viewers > 0 && counted(viewers, 'viewer'),
    ];
    setText(this.name, name);
    setText(this.facts, [running ? 'Playing' : 'Paused', ...facts].filter(Boolean).join(' · '));
    if (this.#thumbnail) this.#stream?.setView(this.#thumbnail.aim(session));
  }

  remove() {
    this.observer.disconnect();
    this.#rest();
    this.element.remove();
  }

  #watch() {
    const { api, flashSafe } = this.options;
    const thumbnail = (this.#thumbnail ??= new SessionThumbnail(this.canvas));
    /** @type {import('../core/types.js').Picture | null} */
    let unpainted = null;
    const paint = () => {
      if (unpainted) thumbnail.paint({ ...unpainted }, this.session);
      unpainted = null;
    };
    this.#rest();
    this.#timer = setInterval(paint, flashSafe ? FLASH_SAFE_THUMBNAIL_MS : THUMBNAIL_MS);
    this.#stream = new Stream({
      url: api.url(sessionPath(this.session.id, '/stream')),
      token: api.token,
      passive: true,
      view: thumbnail.aim(this.session),
      onPicture: (picture) => (unpainted = picture),
    });
  }

  #rest() {
    clearInterval(this.#timer);
    this.#stream?.close();
    this.#stream = null;
  }
}

/**
 * Without a `current` session the lobby is the whole page, and cannot be closed.
 * @param {Options} options
 */
export function openLobby(options) {
  const { api, role, current, note } = options;
  const errors = errorLine();
  const list = h('ul.cards');
  const empty = h('p.quiet', { hidden: true }, 'There are no sessions yet.');
  /** @type {Map<string, Card>} */
  const cards = new Map();

  /** @param {() => Promise<unknown>} work */
  const act = (work) => errors.attempt(() => work().then(refresh));

  async function refresh() {
    /** @type {Session[]} */
    const sessions = (await api.get('sessions')).sessions;
    if (!dialog.isConnected) return;
    for (const [id, card] of cards) {
      if (sessions.some((session) => session.id === id)) continue;
      card.remove();
      cards.delete(id);
    }
    for (const session of sessions) {
      const card = cards.get(session.id) ?? new Card(options, session, act);
      if (!cards.has(session.id)) list.append(card.element);
      cards.set(session.id, card);
      card.update(session);
    }
    empty.hidden = sessions.length > 0;
  }

  const create =
    role === 'owner' &&
    button('New session', () => openNewSession(api), { icon: 'plus', primary: true });
  const intro = h(
    'div.spread',
    {},
    h('p', {}, note ?? 'Each session is one world, shared by everyone who opens it.'),
    create,
  );
  const dialog = openDialog(
    { title: 'Sessions', kind: 'lobby', fixed: !current },
    intro,
    errors.element,
    empty,
    list,
  );
  const timer = setInterval(() => refresh().catch(() => null), REFRESH_MS);
  dialog.addEventListener('close', () => {
    if (dialog.isConnected) return;
    clearInterval(timer);
    for (const card of cards.values()) card.remove();
  });
  errors.attempt(refresh);
  return dialog;
}
