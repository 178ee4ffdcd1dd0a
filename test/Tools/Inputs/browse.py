# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Opens a report in Chromium, uses it as a reader would, and prints what the reader sees.

With a second argument, the reader only checks the layout, in a window of that width.
"""
import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

READER = """<pre id="seen"></pre><script>
const say = (...words) => seen.append(words.join(" ") + "\\n");
const visible = () => [...document.querySelectorAll("details")].filter(each => each.offsetHeight);
function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", {bubbles: true}));
  say(`after "${value}":`, visible().length, "visible,", shown.value);
}
say("title:", document.title);
say("injected elements:", document.querySelectorAll("img, i, pre b").length);
say("other files:", document.querySelectorAll("[src], [href]").length);
visible().forEach(each => say("function:", each.querySelector(".where").innerText));
say("failure:", document.querySelector("#failures h3").innerText);
enter(kind, "larger");
enter(kind, "smaller");
enter(search, "VECTOR<int");
const [entry] = visible();
const removed = entry.querySelector("del");
say("diff shown before a click:", removed.checkVisibility());
entry.querySelector("summary").click();
say("diff shown after a click:", removed.checkVisibility());
const [left, right] = [...removed.closest("tr").cells].map(cell => cell.getBoundingClientRect());
say("side by side:", left.top == right.top && left.right <= right.left && right.width > 200);
say("scrolls sideways:", document.documentElement.scrollWidth > innerWidth);
</script>"""

LAYOUT = """<pre id="seen"></pre><script>
const entries = [...document.querySelectorAll("details")];
const tallest = Math.max(...entries.map(each => each.offsetHeight));
entries.forEach(each => each.open = true);
seen.append(`entries are short: ${tallest < 120}
scrolls sideways: ${document.documentElement.scrollWidth > innerWidth}`);
</script>"""

script, window = (LAYOUT, [f"--window-size={sys.argv[2]},800"]) if sys.argv[2:] else (READER, [])
with tempfile.TemporaryDirectory() as directory:
    page = Path(directory, "page.html")
    page.write_bytes(Path(sys.argv[1]).read_bytes() + script.encode())
    dom = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={directory}/profile",
         *window, "--dump-dom", page.as_uri()],
        check=True, capture_output=True, encoding="utf-8").stdout
print(html.unescape(re.search(r'<pre id="seen">(.*?)</pre>', dom, re.DOTALL)[1]))
