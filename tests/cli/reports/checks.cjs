// Checks a report with the programs that will read it. Usage: checks.cjs CHECK FILE

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");

const [name, file] = process.argv.slice(2);
const content = readFileSync(file, "utf8");

function validate(ajv, schema) {
  require("ajv-formats")(ajv);
  assert.ok(ajv.validate(schema, JSON.parse(content)), ajv.errorsText());
}

/** Opens the file, and fails if the page throws, shows a dialog or asks for another file. */
async function inBrowser(options, use, address = pathToFileURL(file).href) {
  const browser = await require("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(300_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => request.url() === address || faults.push(request.url()));
    await page.goto(address);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

const shown = (page, selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();

async function openFile(page, fileName) {
  await page.getByRole("link", { name: fileName }).click();
  await page.locator("body[data-view=file]").waitFor();
}

const checks = {
  schema() {
    const { schema } = require("mutation-testing-report-schema");
    validate(new (require("ajv"))({ strict: false }), schema);
  },

  sarif() {
    const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    validate(new (require("ajv-draft-04"))({ strict: false, unicodeRegExp: false }), schema);
  },

  /** Prints it as HTML. */
  markdown() {
    console.log(require("markdown-it")({ html: true, linkify: true }).render(content));
  },

  /** Prints the text of Stryker's viewer. */
  viewer() {
    const show = async (page) => {
      await page.setContent("<mutation-test-report-app></mutation-test-report-app>");
      await page.addScriptTag({
        path: require.resolve("mutation-testing-elements/mutation-test-elements.js"),
      });
      const app = page.locator("mutation-test-report-app");
      await app.evaluate((element, report) => (element.report = JSON.parse(report)), content);
      console.log(await page.locator("mte-metrics-table table").innerText());
    };
    return inBrowser({}, show, "about:blank");
  },

  page: () =>
    inBrowser({}, async (page) => {
      assert.deepEqual(await shown(page, ".summary .score"), ["25.00%", "40.00%"]);
      assert.deepEqual(await shown(page, "#files tbody th"), ["src/", "cart.js", "money/", "tax.js"]);
      assert.deepEqual(await shown(page, "[data-path='src/money/'] .score"), ["50.00%", "50.00%"]);
      await page.getByRole("button", { name: "money/" }).click();
      assert.deepEqual(await shown(page, "#files a"), ["cart.js"]);
      await page.fill("#search", "TAX");
      assert.deepEqual(await shown(page, "#files a"), ["src/money/tax.js"]);
      await page.fill("#search", "");

      await openFile(page, "cart.js");
      assert.deepEqual((await shown(page, ".keyword")).slice(0, 3), ["function", "if", "return"]);
      assert.equal((await shown(page, "details")).length, 5, "killed mutants start hidden");
      await page.locator("details.Survived summary").first().click();
      await page.getByText("pays").filter({ visible: true }).waitFor();
      const change = ["-   return a < b && b < 9;", "+   return a <= b && b < 9;"];
      assert.deepEqual(await shown(page, "[open] .diff pre"), change);
      assert.deepEqual(await shown(page, "[open] li"), ["adds", "drops", "sums", "rounds", "pays"]);
      await page.keyboard.press("n");
      assert.equal(await page.locator("[open]").getAttribute("id"), "mutant/f0l3c21");

      await page.locator(".filters .Killed").click();
      await page.locator("details.Killed summary").first().click();
      assert.match(await page.locator("details.Killed[open]").innerText(), /Killed by\s+pays/);
      await page.goBack();
      await page.locator("#files").waitFor();
    }),

  scriptless: () =>
    inBrowser({ javaScriptEnabled: false }, async (page) => {
      await page.locator("#files a").last().click();
      const mutant = page.locator(".file:target details.Survived").first();
      await mutant.locator("summary").click();
      assert.match(await mutant.innerText(), /\+ .* <= [^]*Reached by \d tests\s+adds/);
    }),

  /** Prints the text of the one file's view. */
  hostile: () =>
    inBrowser({}, async (page) => {
      await openFile(page, "a b,é");
      await page.keyboard.press("n");
      assert.equal(await page.locator("img, .title b").count(), 0);
      console.log(await page.locator(".file:visible").innerText());
    }),

  large: () =>
    inBrowser({}, async (page) => {
      assert.equal(await page.locator("details").count(), 0, "a file is built only when it is opened");
      await openFile(page, "file27.js");
      assert.equal((await shown(page, "details")).length, 50);
    }),
};

checks[name]();
