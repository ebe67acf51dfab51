// Appended to the reference of the built-in tables and hostile.toml, and run in a browser.
// It acts as a reader would, and writes what went wrong into the page's title.
(async () => {
  // The copies of the page in frames are only measured.
  if (self !== top) return;
  const source = `<!DOCTYPE html>${document.documentElement.outerHTML}`;
  const failures = [];
  const expect = (what, holds) => holds || failures.push(what);
  const byId = id => document.getElementById(id);
  const controls = byId("page-filters").elements;
  const shown = () => [...document.querySelectorAll("main details")].filter(row => row.checkVisibility()).map(row => row.id);
  const has = id => shown().includes(id);
  const choose = values => {
    controls.kind[0].click();
    for (const name of ["q", "kind", "model", "stage", "subject"]) controls[name].value = values[name] ?? "";
    controls.q.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const travel = steps => new Promise(done => {
    addEventListener("popstate", done, { once: true });
    history.go(steps);
  });
  const toggle = id => byId(id).querySelector("summary").click();
  const topOf = id => Math.round(byId(id).getBoundingClientRect().top);
  const label = (id, name) => [...byId(id).querySelectorAll("dt")].find(term => term.textContent === name);

  expect("the address sets the search", controls.q.value === "buffer" && !has("Sin"));
  expect("the address opens an entry", byId("RawBufferLoad").open && has("RawBufferLoad"));

  choose({});
  const all = shown();
  for (const [q, first] of [
    ["sin", "Sin"], ["CBITS", "Countbits"], ["31", "Countbits"], ["0x80000100", "Hostile"], ["-2147483392", "Hostile"],
    ["round ne", "Round_ne"], ["llvm.ctpop", "llvm.ctpop"], ["dx.op.dot2AddHalf", "Dot2AddHalf"], ["window.injected=1<", "Hostile"],
    ["dx.op.unaryBits.i32", "Countbits"], ["@dx.op.barrier", "Barrier"], ["llvm.ctpop.i32", "llvm.ctpop"],
    ["  %7 = call i32 @dx.op.unaryBits.i32(i32 33, i32 %6)  ; FirstbitHi(value)", "FirstbitHi"],
    ["call void @dx.op.hostile(i32 -2147483392)", "Hostile"],
    ["%d = tail call float @llvm.dx.fdot.v3f32(<3 x float> %a, <3 x float> %b)", "llvm.dx.fdot"],
    ["llvm.dx.thread.id.in.group", "llvm.dx.thread.id.in.group"], ["__builtin_dx_countbits.uint3", "__builtin_dx_countbits"],
  ]) {
    choose({ q });
    expect(`searching ${q} gives ${first} first, not ${shown()[0]}`, shown()[0] === first);
  }
  choose({ q: "call float @dx.op.unary.f32(i32 13, float %x)" });
  expect("a whole call gives its op alone", shown().join() === "Sin");
  // One op of each class, since the others have the same function.
  const ops = [...document.querySelectorAll("details.op")];
  for (const op of new Map(ops.map(op => [op.dataset.class, op])).values()) {
    choose({ q: `dx.op.${op.dataset.class}.f32` });
    expect(`the function of ${op.id} finds it`, !op.hidden);
  }
  choose({ q: "noduplicate", kind: "ops" });
  expect("flags are searched", has("Barrier") && !has("Sin"));
  choose({ q: "WaveOps", kind: "ops" });
  expect("shader flags are searched", has("QuadOp") && !has("Sin"));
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

  choose({ model: "new-6.6" });
  expect("what is new in 6.6", has("Pack4x8") && has("enum-PackMode") && !has("Sin") && !has("Dot2AddHalf"));
  expect("what 6.6 extends", has("DerivFineX") && byId("DerivFineX").matches(".extended") && !byId("Pack4x8").matches(".extended"));
  choose({ model: "new-6.5" });
  expect("a new stage does not make every op new", has("DispatchMesh") && !has("Sin"));
  choose({ model: "6.4", stage: "mesh" });
  const offered = () => [...controls.stage.options].filter(option => !option.disabled).map(option => option.value);
  expect("6.4 has no mesh stage", controls.stage.value === "" && !offered().includes("mesh") && offered().includes("miss"));
  choose({ model: "6.5" });
  expect("6.5 has one", offered().includes("mesh") && !offered().includes("node"));
  choose({ model: "6.0", kind: "types" });
  expect("a model keeps its types", has("enum-WaveOpKind") && has("resource-Texture2D") && !has("enum-PackMode"));

  const described = row => row.querySelector(".doc").textContent.endsWith(".");
  expect("every intrinsic has a description", [...document.querySelectorAll("details.intrinsic")].every(described));
  expect("a note on one form is not the description",
    !byId("llvm.dx.dot2").querySelector(".doc").textContent.includes("older")
    && label("llvm.dx.dot2", "Note").nextElementSibling.textContent.startsWith("(2) The older"));
  expect("an op shows its meaning", label("UMax", "Means").nextElementSibling.textContent.startsWith("select("));
  choose({ q: "Texture2D.SampleLevel" });
  expect("a method leads to its op", shown()[0] === "method-SampleLevel" && byId(shown()[0]).querySelector('a[href="#SampleLevel"]'));
  choose({ q: "smoothstep", kind: "hlsl" });
  expect("HLSL's functions are there", shown()[0] === "function-smoothstep");
  const ids = [...document.querySelectorAll("[id]")].map(node => node.id);
  expect("each entry has an address of its own", new Set(ids).size === ids.length && ids.every(id => id === encodeURI(id)));
  const links = [...document.querySelectorAll("main a")];
  expect("every link has its entry", links.every(link => byId(link.hash.slice(1))));
  const notation = document.querySelector(".notation").textContent;
  expect("the notation is explained", ["[T; N]", "Imm<", "Dyn<", "Elem<", "either("].every(mark => notation.includes(mark)));

  const hostile = byId("Hostile");
  const subject = [...controls.subject.options].find(option => option.text.includes("<img")).value;
  choose({ subject });
  expect("a subject filters", shown().join() === "Hostile");
  expect("a doc stays text", hostile.querySelector(".doc").textContent ===
    '</details><script>window.injected=1</script> {{ 1 + 1 }} {% if %} <!-- &amp; \\ */ "quoted"');
  expect("nothing was injected", !window.injected && !document.querySelector("img"));
  expect("nothing was fetched", performance.getEntriesByType("resource").every(({ name }) => name.endsWith("checks.js")));

  choose({ q: "bit", kind: "ops" });
  toggle("Bfrev");
  toggle("Countbits");
  expect("the address follows the open entry", location.hash === "#Countbits");
  toggle("Countbits");
  expect("and then the one before", location.hash === "#Bfrev");
  toggle("Bfrev");
  expect("and names no hidden or closed one", location.hash === "");

  toggle("Countbits");
  byId("Countbits").scrollIntoView({ block: "center" });
  const before = { address: location.href, top: topOf("Countbits") };
  byId("Countbits").querySelector('a[href="#llvm.ctpop"]').click();
  expect("a link reaches an entry that was hidden", has("llvm.ctpop") && byId("llvm.ctpop").open);
  expect("its address has no stale filter", location.search === "" && location.hash === "#llvm.ctpop");
  await travel(-1);
  expect("Back restores the search and the filters",
    location.href === before.address && controls.q.value === "bit" && controls.kind.value === "ops" && !has("Sin"));
  expect(`Back restores the place: ${topOf("Countbits")}, not ${before.top}`,
    byId("Countbits").open && Math.abs(topOf("Countbits") - before.top) <= 1);
  await travel(1);
  expect("Forward goes to the link again", byId("llvm.ctpop").open && topOf("llvm.ctpop") < innerHeight / 2);

  const scrolled = scrollY;
  dispatchEvent(new KeyboardEvent("keydown", { key: "/" }));
  expect("the slash moves to the search", document.activeElement === controls.q);
  for (const control of [controls.subject, controls.kind[0], controls.q]) control.focus();
  expect("the keyboard does not scroll the page away", scrolled > 0 && scrollY === scrolled);

  choose({ q: "fmad" });
  controls.q.form.requestSubmit();
  expect("Enter opens the first result", byId("FMad").open && controls.q.value === "fmad" && location.hash === "#FMad");

  const frame = Object.assign(document.createElement("iframe"), { srcdoc: source, height: 700 });
  await new Promise(done => {
    frame.onload = done;
    document.body.append(frame);
  });
  const inner = frame.contentDocument;
  for (let width = 320; width <= 1000; width += 40) {
    frame.width = width;
    inner.querySelector('#Countbits a[href="#llvm.ctpop"]').click();
    const bar = inner.getElementById("page-filters");
    const gap = inner.getElementById("llvm.ctpop").getBoundingClientRect().top - bar.getBoundingClientRect().bottom;
    expect(`at ${width} pixels a title is ${gap} below the bar`, gap >= 0 && gap < 30);
    expect(`at ${width} pixels the bar fits`, bar.scrollWidth <= bar.clientWidth);
  }
  frame.remove();

  const cells = [...byId("RawBufferLoad").querySelectorAll("tr")].slice(1).map(row => row.querySelectorAll("td:not(.yes)").length);
  expect("the grid starts at 6.2, and at 6.3 for 64 bits", cells.join() === "2,3");

  choose({});
  document.documentElement.style.width = "360px";
  for (const row of document.querySelectorAll("details")) row.open = true;
  const wide = [...document.querySelectorAll("details, form")].filter(part => part.scrollWidth > part.clientWidth);
  expect(`nothing is cut off on a phone: ${wide.map(part => part.id)}`, wide.length === 0);

  document.title = failures.length ? `failed: ${failures.join("; ")}` : "passed";
})().catch(error => document.title = `failed: ${error}`);
