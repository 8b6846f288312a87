"use strict";
// Names come from users' files: they reach the page only as text nodes, never as markup.

const MOST_TEAMS_IN_GRID = 44;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function showStatus({ refreshed, seasons }) {
  document.getElementById("refreshed").textContent = refreshed;
  const select = document.getElementById("season");
  if (!select) return;
  const current = select.value;
  select.replaceChildren(...seasons.map((year) => new Option(year)).reverse());
  addEventListener("pageshow", () => (select.value = current));
  select.addEventListener("change", () => (location.href = `${select.value}.html`));
}

function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  headings.forEach((heading, column) => {
    const sort = () => {
      const was = heading.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : "descending" in heading.dataset;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const rows = [...table.tBodies[0].rows];
      rows.sort((a, b) => compare(a.cells[column], b.cells[column]) * (descending ? -1 : 1));
      table.tBodies[0].append(...rows);
    };
    heading.replaceChildren(element("button", { type: "button" }, heading.textContent.trim()));
    heading.addEventListener("click", sort);
  });
}

function percent(thousandths) {
  if (thousandths <= 0) return "<0.1%";
  return thousandths >= 1000 ? ">99.9%" : `${(thousandths / 10).toFixed(1)}%`;
}

function shade(thousandths) {
  const lead = (thousandths - 500) / 500;
  const strength = 0.62 * Math.abs(lead) ** 0.75;
  return `rgb(${lead > 0 ? "31 110 200" : "226 106 30"} / ${strength})`;
}

class Picker {
  constructor(form, { teams, models, listed }) {
    Object.assign(this, { teams, models, listed, fields: form.elements });
    const { first, second, venue, model } = this.fields;
    const byName = [...teams.keys()].sort((a, b) => teams[a].name.localeCompare(teams[b].name));
    for (const side of [first, second]) {
      side.append(...byName.map((team) => new Option(teams[team].name, team)));
    }
    model.append(...models.map(({ name }, index) => new Option(name, index)));
    venue.append(...[0, 1, 2].map((site) => new Option("", site)));
    [first.value, second.value] = models[0].order;
    form.addEventListener("change", () => this.update());
    this.update();
  }

  update() {
    const { first, second, venue, model } = this.fields;
    this.model = this.models[model.value];
    this.pair = [Number(first.value), Number(second.value)];
    const names = this.pair.map((team) => this.teams[team].name);
    const sites = this.listed
      ? ["In either order", ...names.map((name) => `${name} listed first`)]
      : ["Neutral site", ...names.map((name) => `At ${name}`)];
    sites.forEach((site, index) => (venue.options[index].text = site));
    venue.disabled = this.model.wins.length === 1;
    if (venue.disabled) venue.value = 0;
    this.site = Number(venue.value);
    document.getElementById("verdict").replaceChildren(...this.verdict(names));
    this.drawGrid();
  }

  verdict(names) {
    const [us, them] = this.pair;
    if (us === them) return ["Choose two different teams."];
    const win = this.model.wins[this.site][us][them];
    if (win === null) {
      return [`No chain of games links ${names[0]} with ${names[1]}, so this model cannot compare them.`];
    }
    const theirSite = [0, 2, 1][this.site];
    const loss = this.model.ties ? this.model.wins[theirSite][them][us] : 1000 - win;
    const tie = this.model.ties ? [["Tie", Math.max(1000 - win - loss, 0)]] : [];
    const outcomes = [[names[0], win], ...tie, [names[1], loss]];
    const side = ([name, chance]) => element("div", {}, name, element("b", {}, percent(chance)));
    const share = ([, chance]) => element("i", { style: `flex: ${chance}` });
    return [
      element("div", { className: "sides" }, ...outcomes.map(side)),
      element("div", { className: "bar" }, ...outcomes.map(share)),
    ];
  }

  drawGrid() {
    const shown = this.model.order.slice(0, MOST_TEAMS_IN_GRID);
    const heading = (team, scope) =>
      element("th", { scope, title: this.teams[team].name }, element("span", {}, this.teams[team][scope]));
    const row = (us) => element("tr", {}, heading(us, "row"), ...shown.map((them) => this.cell(us, them)));
    const grid = document.getElementById("grid");
    grid.style.setProperty("--cell", shown.length > 32 ? "20px" : shown.length > 16 ? "27px" : "40px");
    grid.replaceChildren(
      element("thead", {}, element("tr", {}, element("td"), ...shown.map((team) => heading(team, "col")))),
      element("tbody", {}, ...shown.map(row)),
    );
    const where = this.listed ? ["", " when listed first", " when listed second"] : [" at a neutral site", " at home", " away"];
    const part = shown.length < this.model.order.length ? ` These are the first ${shown.length} teams.` : "";
    document.getElementById("grid-note").textContent =
      `The chance in percent that the row beats the column${where[this.site]}.${part} Choose a cell to pick that pair.`;
  }

  cell(us, them) {
    const chance = this.model.wins[this.site][us][them];
    if (chance === null) return element("td");
    const pick = () => {
      [this.fields.first.value, this.fields.second.value] = [us, them];
      this.update();
    };
    const properties = {
      title: `${this.teams[us].name} over ${this.teams[them].name}: ${percent(chance)}`,
      className: us === this.pair[0] && them === this.pair[1] ? "picked" : "",
      style: `background: ${shade(chance)}`,
      onclick: pick,
    };
    return element("td", properties, chance < 10 ? "<1" : chance > 990 ? ">99" : Math.round(chance / 10));
  }
}

if (document.body.dataset.league) showStatus(STATUS[document.body.dataset.league]);
document.querySelectorAll("table.sortable").forEach(makeSortable);
if (document.forms.picker) {
  new Picker(document.forms.picker, JSON.parse(document.getElementById("chances").textContent));
}
