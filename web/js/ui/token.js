// Asks for a token when the page has none that works.

import { readFragment } from '../core/link.js';
import { tryToken } from '../net/access.js';
import { prompt } from './dialog.js';
import { h } from './dom.js';

/** @import {Access} from '../net/access.js' */

/** @param {boolean} linkRefused @returns {Promise<Access>} */
export function askForToken(linkRefused) {
  const input = h('input', { type: 'password', autocomplete: 'off' });
  return new Promise((resolve) => {
    prompt(
      {
        title: 'This server needs a token',
        label: 'Token or link',
        action: 'Enter',
        input,
        fixed: true,
      },
      async (text) => {
        const access = await tryToken(readFragment(text.split('#')[1] ?? '').token ?? text.trim());
        if (!access) throw new Error('That token is not accepted. It may have been revoked.');
        resolve(access);
      },
      linkRefused &&
        h('p', {}, 'The token in your link is not accepted. The link may have been revoked.'),
      h(
        'p',
        {},
        'If you were invited, open the whole link that you were sent, or ask for a new one.',
      ),
      h(
        'p',
        {},
        'If you run this server, lifed printed a link with the token when it started. Look in its terminal, in ',
        h('code', {}, 'docker logs'),
        ' or in ',
        h('code', {}, 'journalctl -u lifed'),
        '.',
      ),
    );
  });
}
