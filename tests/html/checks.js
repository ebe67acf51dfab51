// Appended to the reference of the built-in tables and hostile.toml, and run in a browser.
// It acts as a reader would, and writes what went wrong into the page's title.
(async () => {
  const failures = [];
  const expect = (what, holds) => holds || failures.push(what);
  const byId = id => document.getElementById(id);
  const controls = byId("page-filters").elements;
  const shown = () => [...document.querySelectorAll("details")].filter(row => row.checkVisibility()).map(row => row.id);
  const has = id => shown().includes(id);
  const choose = values => {
    controls.kind[0].click();
    for (const name of ["q", "kind", "model", "stage", "subject"]) controls[name].value = values[name] ?? "";
    controls.q.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const navigate = action => new Promise(done => {
    addEventListener("hashchange", done, { once: true });
    action();
  });

  expect("the address sets the search", controls.q.value === "buffer" && !has("Sin"));
  expect("the address opens an entry", byId("RawBufferLoad").open && has("RawBufferLoad"));

  choose({});
  const all = shown();
  for (const [q, first] of [
    ["sin", "Sin"], ["CBITS", "Countbits"], ["31", "Countbits"], ["0x80000100", "Hostile"], ["-2147483392", "Hostile"],
    ["round ne", "Round_ne"], ["llvm.ctpop", "llvm.ctpop"], ["dx.op.dot2AddHalf", "Dot2AddHalf"], ["window.injected=1<", "Hostile"],
  ]) {
    choose({ q });
    expect(`searching ${q} gives ${first} first, not ${shown()[0]}`, shown()[0] === first);
  }
  choose({ q: "(no such [thing" });
  expect("an empty result says so", shown().length === 0 && byId("page-empty").checkVisibility());
  byId("page-empty").querySelector("button").click();
  expect("clearing restores the order", shown().join() === all.join());

  choose({ model: "6.3" });
  expect("6.3 lacks a later op", has("CreateHandle") && !has("Dot2AddHalf") && !has("llvm.dx.dot2add"));
  choose({ model: "6.10" });
  expect("6.10 lacks a removed op", !has("CreateHandle") && has("Dot2AddHalf"));
  choose({ stage: "pixel" });
  expect("pixel shaders", has("Discard") && !has("ThreadId") && !has("llvm.dx.thread.id"));
  choose({ stage: "compute", model: "6.5" });
  expect("no derivatives in compute at 6.5", has("ThreadId") && !has("DerivFineX"));
  choose({ stage: "compute", model: "6.6", kind: "ops" });
  expect("derivatives in compute at 6.6", has("DerivFineX") && !has("llvm.sin"));
  expect("the address keeps the filters", location.search === "?kind=ops&model=6.6&stage=compute");

  const hostile = byId("Hostile");
  const subject = [...controls.subject.options].find(option => option.text.includes("<img")).value;
  choose({ subject });
  expect("a subject filters", shown().join() === "Hostile");
  expect("a doc stays text", hostile.querySelector(".doc").textContent ===
    '</details><script>window.injected=1</script> {{ 1 + 1 }} {% if %} <!-- &amp; \\ */ "quoted"');
  expect("nothing was injected", !window.injected && !document.querySelector("img"));
  expect("nothing was fetched", performance.getEntriesByType("resource").every(({ name }) => name.endsWith("checks.js")));

  choose({ q: "countbits", kind: "ops" });
  await navigate(() => byId("Countbits").querySelector('a[href="#llvm.ctpop"]').click());
  expect("a link reaches an entry that was hidden", has("llvm.ctpop") && byId("llvm.ctpop").open);
  expect("the entry is below the filters",
    byId("llvm.ctpop").getBoundingClientRect().top >= byId("page-filters").getBoundingClientRect().bottom);
  choose({ q: "fmad" });
  await navigate(() => controls.q.form.requestSubmit());
  expect("Enter opens the first result", byId("FMad").open && controls.q.value === "fmad");

  const cells = [...byId("RawBufferLoad").querySelectorAll("tr")].slice(1).map(row => row.querySelectorAll("td:not(.yes)").length);
  expect("the grid starts at 6.2, and at 6.3 for 64 bits", cells.join() === "2,3");

  choose({});
  document.documentElement.style.width = "360px";
  for (const row of document.querySelectorAll("details")) row.open = true;
  const wide = [...document.querySelectorAll("details, form")].filter(part => part.scrollWidth > part.clientWidth);
  expect(`nothing is cut off on a phone: ${wide.map(part => part.id)}`, wide.length === 0);

  document.title = failures.length ? `failed: ${failures.join("; ")}` : "passed";
})().catch(error => document.title = `failed: ${error}`);
