// The messages of docs/protocol.md, and what a runner's driver gives the shared session.

import type { Trial } from './trial.cjs';

export type Reach = [site: number, visits: number][];

export type Value = number | boolean | 'null' | 'truthy' | 'falsy' | 'opaque';
export type Sample = [site: number, test: string | null, left: Value, right: Value, result: Value];

export interface Splice {
  path: string;
  text: string;
}

export interface Request {
  unit: string;
  on: [site: number, arm: number][];
  fresh: boolean;
  tests: string[] | null;
  reverse: boolean;
  record: boolean;
  ignore: string[];
  turns: number | null;
  splice: Splice | null;
}

export interface Test {
  key: string;
  name: string;
  file: string | undefined;
}

export interface Reply {
  outcome: 'passed' | 'failed' | 'looped';
  ran?: number;
  test?: string;
  message?: string;
  hit?: number[];
  entered?: number[];
  samples?: Sample[];
  tests?: (Test & { passed: boolean; micros: number; turns: number; reach: Reach })[];
  outside?: Reach;
  turns?: number;
}

/** One of a runner's own objects. Its shape differs between versions, and no version is installed here. */
export type Foreign = any;

/** A unit whose files have loaded, and whose tests can run any number of times. */
export interface Loaded {
  run(trial: Trial): Promise<void>;
  /** Whether they cannot run again after all. */
  isSpent?: boolean;
  /** Makes room for another unit. False if it could not resume afterwards. */
  setAside?(): boolean;
  resume?(): void;
  discard?(): Promise<void>;
}

export interface Driver {
  units: string[];
  /** Whether the project's command waits for what tests leave running. */
  lingers: boolean;
  /** Whether the project's command passes when a test exits with status 0. */
  exitsWithTests: boolean;
  /** Whether it ends, with status 0, when a test that has no time limit waits for nothing. */
  endsWhenIdle?: boolean;
  /** Whether tests share this process's globals and modules, rather than have a context of their own. */
  sharesRealm: boolean;
  /** Whether one file's transform can hold values from another. */
  inlinesEnums?: boolean;
  /** False if the unit needs a process that is set up otherwise. */
  serves?(unit: string): boolean;
  /** Rejects with the error that stopped the unit from loading. */
  load(unit: string, trial: Trial): Promise<Loaded>;
  /** An error that no test caught and that fails the command, if one came since the last call. */
  lateError?(): Promise<unknown>;
  /** Undoes what only the runner can, once the realm is as it was at the start. */
  renew?(): Promise<void>;
  /** Drops whatever was compiled from a file. */
  forget?(path: string): Promise<void> | void;
}
