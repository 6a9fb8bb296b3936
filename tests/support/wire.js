// HTTP by hand, for requests that a real client would never send.

import { once } from 'node:events';
import { connect } from 'node:net';

import { until } from './daemon.js';

/** A request's head. */
export function head(method, path, headers = {}) {
  const lines = Object.entries({ Host: 'localhost', ...headers }).map((pair) => pair.join(': '));
  return `${method} ${path} HTTP/1.1\r\n${lines.join('\r\n')}\r\n\r\n`;
}

/** Connects and sends `text`. All that comes back gathers in `received`. */
export async function openWire(daemon, text) {
  const socket = connect(daemon.port, '127.0.0.1');
  const wire = {
    socket,
    received: '',
    expect: (pattern) => until(() => wire.received.match(pattern), `${pattern} on the wire`),
    closed: () => until(() => socket.destroyed),
  };
  socket.setEncoding('latin1').on('data', (data) => (wire.received += data));
  await once(socket, 'connect');
  socket.on('error', () => {}); // A reset is one way to be closed.
  socket.write(text);
  return wire;
}
