//! The scripts of Vue and Svelte components.

use super::{VITEST, tested_by};
use crate::support::{Project, Run};

const VUE: &str = r#"<template>
  <!-- <script>1 + 1</script> -->
  <button title="é" @click="add">{{ count + 0 }} of <Most /></button>
</template>
<script lang="ts">export const STEP: number = 1 + 1</script>
<script setup lang="ts" generic="T extends Array<string>">
import { ref } from 'vue'
import Most from './Most.vue'
const props = withDefaults(defineProps<{ start?: number, most?: number }>(), { start: 3 - 1, most: 5 })
const count = ref(props.start - 1)
function add() {
  if (count.value < props.most) count.value = count.value + STEP
}
</script>
<style>button { width: calc(1px + 2px) }</style>
"#;

const VUE_TEST: &str = "import { mount } from '@vue/test-utils'; import Counter from './Counter.vue';
    import Size from './Size.vue';
    it('has options', () => expect(mount(Size).text()).toBe('12'));
    it('counts', async () => {
      const counter = mount(Counter);
      await counter.get('button').trigger('click');
      expect(counter.text()).toBe('3 of 5');
    });";
const OPERATORS: [&str; 2] = ["--operators", "arithmetic,boundary,object"];

/// The first of each operator's two mutants.
fn places(run: &Run) -> Vec<(u64, &str)> {
    run.mutants.iter().step_by(2).map(|mutant| (mutant.line, mutant.mutated.trim())).collect()
}

#[test]
fn only_scripts_are_mutated_at_their_own_lines_and_columns() {
    let svelte = "<svelte:head><script>1 + 1</script></svelte:head>\n<p>é {1 + 2}</p><script context=\"module\">\
        let a = 3 + 4 // why</script><script>(a) * 2</script>";
    for ending in ["\n", "\r\n"] {
        let project = Project::empty();
        project.write("package.json", "{}").write("src/Empty.vue", "<template><p>{{ 1 + 2 }}</p></template>");
        project
            .write("src/A.vue", VUE.replace('\n', ending))
            .write("src/B.svelte", svelte.replace('\n', ending));
        let run = project.list(&["--operators", "arithmetic"]);
        let found = places(&run);
        assert_eq!(Vec::from_iter(found.iter().map(|place| place.0)), [5, 9, 10, 12, 2, 2], "{}", run.stderr);
        assert_eq!(found[0].1, r#"<script lang="ts">export const STEP: number = 1 - 1</script>"#);
        assert!(found[4].1.contains("let a = 3 - 4 //") && found[5].1.contains("<script>(a) / 2</script>"));
    }
}

fn vue(command: &str, packages: &str) -> Project {
    let project = tested_by(command, &format!("vue@3.5.49 @vue/test-utils@2.6.0 {packages}"));
    let most = "<script setup>const MOST = 2 + 3; defineProps({ most: { default: MOST } })</script><template>{{ most }}</template>";
    project.write("src/Most.vue", most);
    let options =
        "<script>export default { data: () => ({ size: 3 * 4 }) }</script><template>{{ size }}</template>";
    project.write("src/Size.vue", options);
    project.write("src/Counter.vue", VUE).write("src/Counter.test.js", VUE_TEST);
    project
}

/// The tests notice every other change, and never reach the boundary.
fn assert_switched(run: &Run) {
    for mutant in &run.mutants {
        let expected = if mutant.mutated.contains("<=") { "Survived" } else { "Killed" };
        assert!(
            mutant.status == expected && mutant.judged_by != "plain",
            "{}\n{}",
            mutant.mutated,
            run.stderr
        );
    }
    assert!(!run.stderr.contains("switches"), "{}", run.stderr);
}

#[test]
#[ignore = "slow"]
fn vue_under_vitest() {
    let project = vue(
        "vitest --globals --environment happy-dom",
        &format!("{VITEST} happy-dom@21.1.2 @vitejs/plugin-vue@6.1.2"),
    );
    project.write(
        "vite.config.mjs",
        "import vue from '@vitejs/plugin-vue'; export default { plugins: [vue()] };",
    );
    assert_switched(&project.run(&OPERATORS));
}

#[test]
#[ignore = "slow"]
fn vue_under_jest() {
    let packages = "jest@29.7.0 jest-environment-jsdom@29.7.0 @vue/vue3-jest@29.2.6 typescript@5.9.3";
    let project = vue("jest", &format!("{packages} @babel/preset-env@7.28.3"));
    let config = serde_json::json!({
        "testEnvironment": "jsdom",
        "testEnvironmentOptions": {"customExportConditions": ["node"]},
        "transform": {"\\.vue$": "@vue/vue3-jest", "\\.js$": "babel-jest"},
    });
    project.write("jest.config.json", config.to_string());
    project.write("tsconfig.json", r#"{"compilerOptions": {"target": "es2022"}}"#);
    project.write(
        "babel.config.json",
        r#"{"presets": [["@babel/preset-env", {"targets": {"node": "current"}}]]}"#,
    );
    assert_switched(&project.run(&OPERATORS));
}

#[test]
#[ignore = "slow"]
fn svelte_under_vitest() {
    let packages = format!("{VITEST} happy-dom@21.1.2 svelte@5.66.0 @sveltejs/vite-plugin-svelte@7.5.0");
    let project = tested_by("vitest --globals --environment happy-dom", &packages);
    project.write(
        "vite.config.mjs",
        "import { svelte } from '@sveltejs/vite-plugin-svelte';
        export default { plugins: [svelte()], resolve: { conditions: ['browser'] } };",
    );
    project.write(
        "src/tally.svelte.js",
        "export class Tally {
          constructor(start) { this.count = $state(start - 1); }
        }",
    );
    project.write(
        "src/Counter.svelte",
        r#"<script lang="ts">
          import Label from './Label.svelte';
          import { Tally } from './tally.svelte.js';
          let { start = 4 }: { start?: number } = $props();
          const tally = new Tally(start);
          const twice = $derived(tally.count * 2);
          function add() { if (twice < 10) tally.count++; }
        </script>
        <button onclick={add}><Label value={twice} /></button>"#,
    );
    project.write(
        "src/Label.svelte",
        r#"<script context="module">const BASE = 5 + 5;</script>
        <script>
          export let value;
          $: shown = value + BASE;
        </script>{shown}"#,
    );
    project.write(
        "src/Counter.test.js",
        "import { flushSync, mount } from 'svelte'; import Counter from './Counter.svelte';
        it('counts', () => {
          const target = document.body.appendChild(document.createElement('p'));
          mount(Counter, { target });
          flushSync(() => target.querySelector('button').click());
          expect(target.textContent).toBe('18');
        });",
    );
    assert_switched(&project.run(&OPERATORS));
}
