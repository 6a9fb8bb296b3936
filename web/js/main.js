// Starts the page: finds a token and a session, then joins the store to the stream and the screen.

import { readFragment, writeFragment } from './core/link.js';
import { findAccess } from './net/access.js';
import { BASE } from './net/api.js';
import { errorText } from './state/app.js';
import { Commands } from './state/commands.js';
import { Lens } from './state/lens.js';
import { loadPreferences } from './state/preferences.js';
import { keepReadingsFresh } from './state/readings.js';
import { Room } from './state/room.js';
import { initialState } from './state/state.js';
import { Store } from './state/store.js';
import { button } from './ui/controls.js';
import { openDialog } from './ui/dialog.js';
import { h } from './ui/dom.js';
import { openLobby } from './ui/lobby.js';
import { tooltips } from './ui/popover.js';
import { mountShell } from './ui/shell.js';
import { askForToken } from './ui/token.js';

/** @import {Session} from './core/types.js' */

async function start() {
  const preferences = loadPreferences();
  document.documentElement.dataset.theme = preferences.theme;
  document.body.append(tooltips());

  const { token, camera } = readFragment(location.hash);
  const id = /^s\/([^/]+)/.exec(location.pathname.slice(BASE.pathname.length))?.[1] ?? null;
  const { api, me } = (await findAccess(token, id)) ?? (await askForToken(token !== null));
  // The token leaves the address bar, where a projector or a copied address would give it away.
  history.replaceState(null, '', location.pathname + writeFragment({ camera }));

  /** @type {Session[]} */
  const sessions = (await api.get('sessions')).sessions;
  const session = sessions.find((each) => each.id === (id ?? 'main')) ?? (id ? null : sessions[0]);
  if (!session) {
    openLobby({
      api,
      role: me.role,
      flashSafe: preferences.flashSafe,
      note: id ? `There is no session called “${id}”.` : undefined,
    });
    return;
  }

  const store = new Store(
    initialState({ session, role: me.role, tokenRequired: me.token_required, preferences }),
  );
  const parts = { store, api, lens: new Lens(store, camera), commands: new Commands(store, api) };
  const app = { ...parts, room: new Room(parts) };
  mountShell(app);
  app.room.join();
  keepReadingsFresh(app);
}

// Another link to the same session changes only the fragment, which alone would reload nothing.
addEventListener('hashchange', () => location.reload());

start().catch((error) => {
  const retry = button('Try again', () => location.reload(), { primary: true });
  openDialog(
    { title: 'lifed could not start', fixed: true },
    h('p', {}, errorText(error)),
    h('div.actions', {}, retry),
  );
});
