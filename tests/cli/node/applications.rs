//! The set-ups of applications: an Express server tested over HTTP, and Create React App.

use super::{JEST, MOCHA, agreed, assert_findings, tested_by};

#[test]
#[ignore = "slow"]
fn express_over_http() {
    let packages = format!("{MOCHA} {JEST} express@5.3.0 supertest@7.3.2");
    for (command, runner) in
        [("mocha", ""), ("jest", ""), ("node --test", "const { it } = require('node:test');")]
    {
        println!("{command}");
        let project = tested_by(command, &packages);
        project.write(
            "src/app.js",
            "const express = require('express');
            const stock = [];
            module.exports = express().use(express.json()).post('/stock', (request, response) => {
              if (request.body.count < 1) return response.sendStatus(422);
              response.json({ id: stock.push(request.body) - 1, spare: request.body.count * 2 });
            });",
        );
        let tests = "const post = (count) => require('supertest')(app).post('/stock').send({ count });
            const app = require('../src/app');
            it('refuses', () => post(0).expect(422));
            it('numbers', () => post(2).expect(200).expect(/\"id\":0/));";
        project.write("test/app.test.js", format!("{runner}\n{tests}"));
        agreed(&project, &["--operators", "arithmetic,boundary"]);
    }
}

#[test]
#[ignore = "slow"]
fn react_scripts_with_its_jest_27() {
    let project = tested_by("react-scripts test", "react-scripts@5.0.1 react@18.3.1 react-dom@18.3.1");
    project.write("src/Price.js", "export const Price = ({ net }) => <b>{net > 0 ? net + 1 : 'free'}</b>;");
    project.write("src/setupTests.js", "global.TextEncoder = require('util').TextEncoder;");
    project.write(
        "src/Price.test.js",
        "import { renderToStaticMarkup } from 'react-dom/server'; import { Price } from './Price';
        it.todo('rounds');
        it('adds the fee', () => expect(renderToStaticMarkup(<Price net={4} />)).toBe('<b>5</b>'));",
    );
    let run = project.run(&["--operators", "arithmetic,boundary"]);
    let killed = "export const Price = ({ net }) => <b>{net > 0 ? net - 1 : 'free'}</b>;";
    assert_findings(
        &run,
        &[killed],
        &["export const Price = ({ net }) => <b>{net >= 0 ? net + 1 : 'free'}</b>;"],
    );
    assert_eq!(run.mutant(killed).judged_by, "warm");
}
