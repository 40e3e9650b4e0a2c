"use strict";
// The page can be read without this. It adds the slider, and makes each link open what it names.

async function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return JSON.parse(await new Response(stream).text());
}

// Adds the controls to one character's section. Returns a function that opens a roll or an entry.
function replay(section) {
  const find = (selector) => section.querySelector(selector);
  const slider = find("input"), chooser = find("select"), packed = find(".packed");
  const firsts = chooser ? [...chooser.options].map((option) => +option.value) : [0];
  const entriesOf = (part) => [...part.querySelector(".history").children];
  const lastMoment = (entry) => [...entry.querySelectorAll(".moment")].at(-1);
  let markup;
  const olderParts = () => (markup ??= packed ? unpacked(packed.dataset.parts) : []);

  // Only one compressed part is in the page at a time.
  async function partAt(index) {
    const selector = `[data-part="${index + 1}"]`;
    const older = find(selector) ? [] : await olderParts();
    if (!find(selector)) {
      find(".unpacked")?.remove();
      packed.insertAdjacentHTML("afterend", older[index]); // escaped by the templates
      find(selector).classList.add("unpacked");
    }
    return find(selector);
  }

  function choose(selector, chosen) {
    find(`${selector}.current`)?.classList.remove("current");
    chosen.classList.add("current");
  }

  function select(moment) {
    const part = moment.closest(".part"), entry = moment.closest("li");
    const index = part.dataset.part - 1, top = slider.getBoundingClientRect().top;
    choose(".part", part);
    // Timelines differ in height, and the slider must stay under the finger.
    if (find(".controls:hover, .controls:focus-within")) {
      scrollBy(0, slider.getBoundingClientRect().top - top);
    }
    choose("li", entry);
    choose(".moment", moment);
    const after = moment.querySelector(".after");
    find(".readout").replaceChildren(...after.cloneNode(true).children);
    slider.value = firsts[index] + entriesOf(part).indexOf(entry);
    slider.setAttribute("aria-valuetext", [...after.children].map((p) => p.textContent).join(" "));
    for (const end of ["x1", "x2"]) {
      part.querySelector(".cursor line").setAttribute(end, `${moment.dataset.x}%`);
    }
    if (chooser) {
      chooser.selectedIndex = index;
      find(".chosen").setAttribute("x", `${(100 * index) / firsts.length}%`);
    }
  }

  function selectAndScroll(moment) {
    select(moment);
    const entry = moment.closest("li"), list = entry.parentElement;
    const shown = entry.offsetHeight <= list.clientHeight ? entry : moment;
    list.scrollTop = shown.offsetTop - Math.max(0, list.clientHeight - shown.offsetHeight) / 2;
  }

  async function slideTo(value) {
    slider.value = value;
    const step = +slider.value, index = firsts.findLastIndex((first) => first <= step);
    const part = await partAt(index);
    if (step === +slider.value) selectAndScroll(lastMoment(entriesOf(part)[step - firsts[index]]));
  }

  async function open(id) {
    const attribute = `data-id="${id}"`;
    if (!find(`[${attribute}]`)) {
      const index = (await olderParts()).findIndex((part) => part.includes(attribute));
      if (index < 0) return null;
      await partAt(index);
    }
    const target = find(`[${attribute}]`);
    if (target.matches("details")) target.open = true;
    selectAndScroll(target.closest(".moment") ?? lastMoment(target));
    return target;
  }

  function share(event, drawing) {
    const { left, width } = drawing.getBoundingClientRect();
    return (event.clientX - left) / width;
  }

  slider.addEventListener("input", () => slideTo(slider.value));
  chooser?.addEventListener("change", () => slideTo(chooser.value));
  section.addEventListener("click", (event) => {
    const clicked = (selector) => event.target.closest(selector);
    if (clicked("a")) return;
    if (clicked("button")) {
      slideTo(+slider.value + +clicked("button").dataset.by);
    } else if (clicked(".lanes")) {
      const x = 100 * share(event, find(".current .cursor"));
      const moments = [...clicked(".part").querySelectorAll(".moment")];
      selectAndScroll(moments.findLast((moment) => moment.dataset.x <= x) ?? moments[0]);
    } else if (clicked(".moment")) {
      select(clicked(".moment"));
    } else if (clicked(".overview svg")) {
      slideTo(firsts[Math.floor(firsts.length * share(event, clicked("svg")))] ?? slider.max);
    }
  });
  section.classList.add("live");
  selectAndScroll(lastMoment([...section.querySelectorAll(".history > li")].at(-1)));
  return open;
}

const ID = /^#?(\d+(?:\.\d+)?)$/;
const finder = document.querySelector(".finder");
const openers = new Map();
for (const slider of document.querySelectorAll(".character input")) {
  openers.set(slider.closest(".character"), replay(slider.closest(".character")));
}

// Opens a roll or an entry in every history that holds it, and scrolls to one of them: the one in
// the section `from` if there is one, and otherwise the patient's.
async function goTo(text, from) {
  const id = ID.exec(text.trim())?.[1];
  const opened = id ? await Promise.all([...openers.values()].map((open) => open(id))) : [];
  const found = [...opened, id && document.getElementById(id)].filter(Boolean);
  const target =
    found.find((one) => from?.contains(one)) ?? found.find((one) => one.id === id) ?? found[0];
  finder.querySelector("output").value = target
    ? ""
    : id ? `${id} is not in this chart.` : "Type a roll, such as 12.1, or an entry, such as 12.";
  if (!target) return finder.scrollIntoView({ block: "nearest" });
  if (location.hash !== `#${id}`) history.pushState(null, "", `#${id}`);
  document.querySelector(".linked")?.classList.remove("linked");
  target.classList.add("linked");
  target.closest(".character")?.querySelector(".readout").scrollIntoView({ block: "nearest" });
  target.scrollIntoView({ block: "nearest" });
  target.querySelector("summary, a").focus({ preventScroll: true });
}

function followAddress() {
  if (ID.test(location.hash)) goTo(location.hash);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a"), address = link?.getAttribute("href") ?? "";
  if (ID.test(address)) {
    event.preventDefault();
    goTo(address, link.closest(".character"));
  }
});
finder.addEventListener("submit", (event) => {
  event.preventDefault();
  goTo(finder.querySelector("input").value);
});
finder.hidden = false;
addEventListener("hashchange", followAddress);
addEventListener("load", followAddress);
