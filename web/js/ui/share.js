// Links to this session, which open where this page is looking.

import { writeFragment } from '../core/link.js';
import { BASE, sessionLink } from '../net/api.js';
import { copyText } from '../tools/clipboard.js';
import { button, section } from './controls.js';
import { errorLine, openDialog } from './dialog.js';
import { fill, h, setText } from './dom.js';

/** @import {App} from '../state/app.js' */

/** @type {Record<string, string>} */
const LINK_NAMES = { editor: 'Edit link', viewer: 'View-only link' };

/** @param {URL} url */
const isLocal = (url) => ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);

/** @param {string} label @param {string} url */
function linkRow(label, url) {
  const input = h('input', { type: 'text', readonly: true, value: url, 'aria-label': label });
  input.addEventListener('focus', () => input.select());
  const copy = button('Copy', async () => {
    input.select();
    setText(copy, (await copyText(url)) ? 'Copied' : 'Press Ctrl+C');
  });
  const warning =
    'This address works only on this machine. For others, put its name or network address in its place.';
  return h(
    'div.stack.tight',
    {},
    h('div.row', {}, input, copy),
    isLocal(new URL(url)) && h('small', {}, warning),
  );
}

/** @param {App} app */
function ownerLinks({ store, api, commands }) {
  const errors = errorLine();
  const list = h('ul.links');
  const inUse = section('Links in use', list);

  async function refresh() {
    /** @type {{id: string, role: string}[]} */
    const links = (await api.get(commands.path('/links'))).links;
    inUse.hidden = links.length === 0;
    fill(
      list,
      ...links.map(({ id, role }) => {
        const revoke = () =>
          api.json('DELETE', commands.path(`/links/${encodeURIComponent(id)}`)).then(refresh);
        return h(
          'li.spread',
          {},
          h('span', {}, LINK_NAMES[role], ' ', h('code', {}, id)),
          button('Revoke', () => errors.attempt(revoke)),
        );
      }),
    );
  }

  /** @param {string} role @param {string} sentence */
  function offer(role, sentence) {
    const make = async () => {
      const { url, token } = await api.json('POST', commands.path('/links'), { json: { role } });
      const row = linkRow(
        LINK_NAMES[role],
        shareable(url, store.state.session.id) +
          writeFragment({ token, camera: store.state.camera }),
      );
      fill(slot, row);
      row.querySelector('input')?.focus();
      await refresh();
    };
    const slot = h(
      'div',
      {},
      button(
        `Make ${role === 'editor' ? 'an edit' : 'a view-only'} link`,
        () => errors.attempt(make),
        { icon: 'share' },
      ),
    );
    return section(LINK_NAMES[role], h('p.quiet', {}, sentence), slot);
  }

  inUse.hidden = true;
  errors.attempt(refresh);
  return [
    offer('editor', 'Whoever has it can draw, play and rewind this session, and sees no other.'),
    offer('viewer', 'Whoever has it can watch and look around, but not change anything.'),
    errors.element,
    inUse,
  ];
}

/**
 * This page's own address is known to work, even behind a proxy, unless it is only this machine's.
 * @param {string} suggested By the daemon.
 * @param {string} id
 */
function shareable(suggested, id) {
  return isLocal(BASE) && !isLocal(new URL(suggested)) ? suggested.split('#')[0] : sessionLink(id);
}

/** @param {App} app */
export function openShare(app) {
  const { role, tokenRequired, session, camera } = app.store.state;
  const intro = h('p', {}, 'A link opens where you are looking now.');
  if (tokenRequired && role === 'owner')
    return openDialog({ title: 'Share' }, intro, ...ownerLinks(app));
  const url =
    sessionLink(session.id) +
    writeFragment({ token: tokenRequired ? app.api.token : null, camera });
  const note = tokenRequired
    ? h('p.quiet', {}, 'It gives the same access as the link that you came by.')
    : h(
        'p.quiet',
        {},
        'This server asks for no token, so anyone who can reach it can edit. For view-only links, start lifed with ',
        h('code', {}, '--token'),
        '. To let other machines in, add ',
        h('code', {}, '--host 0.0.0.0'),
        '.',
      );
  return openDialog({ title: 'Share' }, intro, linkRow('Link', url), note);
}
