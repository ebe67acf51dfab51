//! The HTML reference in a real browser. The checks are in tests/html/checks.js.

use crate::support::{Scratch, dxtab, read};

#[test]
#[ignore = "needs chromium"]
fn search_filters_links_and_escaping_work_in_a_browser() {
    let scratch = Scratch::new();
    let page = dxtab(["emit", "html", "--extend", "tests/html/hostile.toml"]).succeeds().stdout;
    scratch.write("checks.js", read("tests/html/checks.js"));
    let page = scratch.write("page.html", format!("{page}<script src=checks.js></script>"));
    let browser = scratch.program("chromium").args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--user-data-dir=profile",
        "--window-size=500,800",
        "--virtual-time-budget=60000",
        "--dump-dom",
    ]);
    let dom =
        browser.arg(format!("file://{}?q=buffer#RawBufferLoad", page.display())).succeeds().stdout;
    let title = dom.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    assert_eq!(title.unwrap().0, "passed");
}
