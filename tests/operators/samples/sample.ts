import type { Store } from "./store";

type Mode = "fast" | "safe";
interface Options {
  size: 1 | 2;
}
declare const VERSION: "1";

enum Level {
  Low = 1 << 2,
  High = "high",
}

export abstract class Pool<T extends "x"> {
  private open = 0;
  abstract close(mode: "now"): void;

  async take(store: Store, wanted: number = 200, mode: Mode = "fast"): Promise<void> {
    while (this.open < wanted) {
      if (!store.has?.(mode) || store.full) break;
      await store.grow([this.open], { lazy: false });
      this.open += store.size! * 2;
    }
    this.open--;
  }

  fits(size: number | undefined): boolean {
    switch (size) {
      case 0:
        return /^a+/.test(String(this.open).trim());
    }
    return ((size as number) ?? -1) === (Math.min(this.open, 8) & 7);
  }
}

export const twice = (n: number) => n + n;

if (import.meta.vitest) {
  expect(twice(1)).toBe(2);
}
