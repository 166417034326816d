// Servers and sockets that only this process can wake. While all of them are silent, they wait for nothing.
'use strict';

const { Server, Socket } = require('node:net');

/** @type {() => unknown[]} */
const activeHandles = Reflect.get(process, '_getActiveHandles');

/** @type {(Server | Socket)[]} */
let released = [];

/**
 * @param {Socket} one
 * @param {Socket} other
 */
function isHeardBy(one, other) {
  const isPeer = one.localPort === other.remotePort && one.localAddress === other.remoteAddress;
  return isPeer && one.bytesWritten === other.bytesRead && !one.writableEnded;
}

/**
 * @param {number} millis a socket that would time out sooner than this is not silent
 * @returns {(Server | Socket)[]} none, unless all are silent
 */
function silent(millis) {
  const handles = [...released, ...activeHandles()];
  const sockets = handles.filter((handle) => handle instanceof Socket).filter((socket) => socket.localPort);
  /** @param {Socket} socket */
  const isSilent = (socket) =>
    (socket.timeout || millis) >= millis && sockets.some((other) => isHeardBy(socket, other));
  return sockets.every(isSilent) ? [...sockets, ...handles.filter((handle) => handle instanceof Server)] : [];
}

/** Undoes `release`. */
function hold() {
  for (const handle of released) handle.ref();
  released = [];
}

/**
 * Lets the event loop empty if nothing else is in it.
 * @param {number} millis
 */
function release(millis) {
  hold();
  released = silent(millis);
  for (const handle of released) handle.unref();
}

/** Whether a server or a socket holds the process open. */
function isHeld() {
  return activeHandles().some((handle) => handle instanceof Server || (handle instanceof Socket && handle.localPort));
}

/** Whether one does, or would if it had not been released. */
const isInUse = () => released.length > 0 || isHeld();

module.exports = { hold, isHeld, isInUse, release };
