//! An Express server, tested over HTTP.

use super::{JEST, MOCHA, agreed, tested_by};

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
