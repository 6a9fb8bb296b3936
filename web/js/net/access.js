// Finds a token that works. Each tab keeps its own, so an owner can try a view-only link beside
// their own page.

import { Api, Problem } from './api.js';
import { recall, remember } from './storage.js';

/** @import {Role} from '../core/types.js' */
/** @typedef {{role: Role, session: string | null, token_required: boolean, version: string}} Me */
/** @typedef {{api: Api, me: Me}} Access */

/** @param {string | null} token @returns {Promise<Access | null>} Null if it is refused. */
export async function tryToken(token) {
  // A header cannot carry anything else, so no other token can be right.
  if (token && /[^\x21-\x7e]/.test(token)) return null;
  const api = new Api(token);
  try {
    /** @type {Me} */
    const me = await api.get('me');
    if (token) {
      remember('token', token, 'sessionStorage');
      remember(me.session ? `token:${me.session}` : 'token', token);
    }
    return { api, me };
  } catch (error) {
    if (error instanceof Problem && error.status === 401) return null;
    throw error;
  }
}

/**
 * @param {string | null} linkToken From the link, which then is the only one tried.
 * @param {string | null} id
 */
export async function findAccess(linkToken, id) {
  if (linkToken) return tryToken(linkToken);
  const known = [recall('token', 'sessionStorage'), recall('token'), recall(`token:${id}`)].filter(
    Boolean,
  );
  for (const token of new Set([...known, null])) {
    const access = await tryToken(token);
    if (access && (!id || (access.me.session ?? id) === id)) return access;
  }
  return null;
}
