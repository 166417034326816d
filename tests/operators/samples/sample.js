"use strict";
import { log } from "./log.js";

const LIMIT = 60_000;
const cache = new Map();
const pattern = /^[a-z]+\d{2}(?=x)$/u;

export async function checkout(cart, { retries = 0, tags = [] } = {}) {
  let total = 0;
  for (let i = 0; i < cart.items.length; i++) {
    const item = cart.items[i];
    if (!item.ready) continue;
    if (item.price >= LIMIT && cart.user?.trusted) break;
    total += item.price * item.count - (item.discount ?? 0);
  }
  await cart.save({ total, paid: true });
  cache.set(cart.id, total);
  if (total === 0) {
    throw new RangeError("empty cart " + cart.id);
  }
  log.debug("total", total + 1);
  return Math.max(-total, retries) / 100;
}

export function label(kind, flags) {
  switch (kind) {
    case "a":
      return `kind ${kind.trim()}`;
    default:
      return (flags & 3) << 2 || ~flags ? "" : new RegExp("\\s*").source;
  }
}

export const names = (users) => users.filter((user) => user.name.startsWith("x"));
export const Badge = ({ on }) => <b title="badge">{on ? [1, 2] : new Array(3)}</b>;
