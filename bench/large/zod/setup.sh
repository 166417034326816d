#!/usr/bin/env bash
# Unpack all of zod@3.25.76 with its own tests, and install a test runner and StrykerJS.
set -euo pipefail
tarball=$(npm pack --silent zod@3.25.76)
tar -xzf "$tarball" --strip-components=1 --warning=no-unknown-keyword package/src package/LICENSE
rm "$tarball"
rm -r src/v3/benchmarks
# These need packages that nothing else does.
rm src/v4/classic/tests/{datetime,file}.test.ts
cat > package.json <<'END'
{
  "name": "zod-sample",
  "private": true,
  "type": "module",
  "scripts": {"test": "vitest run"},
  "devDependencies": {
    "@stryker-mutator/core": "9.6.1",
    "@stryker-mutator/vitest-runner": "9.6.1",
    "vite": "7.3.8",
    "vitest": "4.1.12"
  }
}
END
cat > vitest.config.js <<'END'
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL("src", import.meta.url));

export default {
  resolve: {
    alias: [
      { find: "zod/v4-mini", replacement: `${source}/v4/mini/index.ts` },
      { find: /^zod\/(.*)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: { include: ["src/**/*.test.ts"], silent: true },
};
END
cat > stryker.conf.json <<'END'
{
  "testRunner": "vitest",
  "coverageAnalysis": "perTest",
  "concurrency": 2,
  "reporters": ["json"],
  "mutate": ["src/v3/ZodError.ts"]
}
END
npm install --silent --no-audit --no-fund
