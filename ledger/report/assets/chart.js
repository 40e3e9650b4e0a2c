"use strict";
// The page is whole without this. It adds the slider, which picks one entry of a history.

async function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return JSON.parse(await new Response(stream).text());
}

function replay(section) {
  const find = (selector) => section.querySelector(selector);
  const slider = find("input"), chooser = find("select"), packed = find(".packed");
  const firsts = chooser ? [...chooser.options].map((option) => +option.value) : [0];
  const partAt = (step) => firsts.findLastIndex((first) => first <= step);
  const entriesOf = (part) => [...part.querySelector(".history").children];
  let olderParts;

  function choose(selector, chosen) {
    find(`${selector}.current`)?.classList.remove("current");
    chosen.classList.add("current");
  }

  async function show() {
    const step = +slider.value, index = partAt(step), selector = `[data-part="${index + 1}"]`;
    if (!find(selector)) {
      const markup = await (olderParts ??= unpacked(packed.dataset.parts));
      if (step !== +slider.value || find(selector)) return; // it moved on meanwhile
      find(".unpacked")?.remove();
      packed.insertAdjacentHTML("afterend", markup[index]); // escaped by the templates
      find(selector).classList.add("unpacked");
    }
    const part = find(selector), entry = entriesOf(part)[step - firsts[index]];
    const top = slider.getBoundingClientRect().top;
    choose(".part", part);
    // Timelines differ in height, and the slider must stay under the finger.
    if (find(".controls:hover, .controls:focus-within")) {
      scrollBy(0, slider.getBoundingClientRect().top - top);
    }
    choose("li", entry);
    const after = entry.querySelector(".after"), list = entry.parentElement;
    find(".readout").replaceChildren(...after.cloneNode(true).children);
    slider.setAttribute("aria-valuetext", [...after.children].map((p) => p.textContent).join(" "));
    for (const end of ["x1", "x2"]) {
      part.querySelector(".cursor line").setAttribute(end, `${entry.dataset.x}%`);
    }
    list.scrollTop = entry.offsetTop - Math.max(0, list.clientHeight - entry.offsetHeight) / 2;
    if (chooser) {
      chooser.selectedIndex = index;
      find(".chosen").setAttribute("x", `${(100 * index) / firsts.length}%`);
    }
  }

  function go(step) {
    slider.value = step;
    return show();
  }

  function goToEntry(entry) {
    const part = entry.closest(".part");
    return go(firsts[part.dataset.part - 1] + entriesOf(part).indexOf(entry));
  }

  function share(event, drawing) {
    const { left, width } = drawing.getBoundingClientRect();
    return (event.clientX - left) / width;
  }

  slider.addEventListener("input", show);
  chooser?.addEventListener("change", () => go(chooser.value));
  section.addEventListener("click", async (event) => {
    const clicked = (selector) => event.target.closest(selector);
    if (clicked("button")) {
      go(+slider.value + +clicked("button").dataset.by);
    } else if (clicked(".lane a")) {
      event.preventDefault();
      const target = document.getElementById(clicked("a").getAttribute("href").slice(1));
      target.open = true;
      await goToEntry(target.closest("li"));
      target.scrollIntoView({ block: "nearest" });
      target.querySelector("summary")?.focus({ preventScroll: true });
    } else if (clicked(".stack")) {
      const x = 100 * share(event, find(".current .cursor")), entries = entriesOf(clicked(".part"));
      goToEntry(entries.findLast((entry) => entry.dataset.x <= x) ?? entries[0]);
    } else if (clicked(".overview svg")) {
      go(firsts[Math.floor(firsts.length * share(event, clicked("svg")))] ?? slider.max);
    }
  });
  section.classList.add("live");
  show();
}

for (const slider of document.querySelectorAll(".character input")) replay(slider.closest(".character"));
