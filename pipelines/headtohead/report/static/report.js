"use strict";
// Names come from users' files: they reach the page only as text nodes, never as markup.

const MOST_TEAMS_IN_GRID = 44;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A reader's choices live in the address, so that Back, a reload and a shared link all restore them.
function remember(choices) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(choices)) {
    value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

function onArrival(restore) {
  const arrive = () => restore(Object.fromEntries(new URLSearchParams(location.search)));
  addEventListener("pageshow", arrive);
  addEventListener("popstate", arrive);
  arrive();
}

function link(text, href, current) {
  return element("a", { href, ariaCurrent: current ? "true" : null }, text);
}

function showLeagues({ root, league: folder }) {
  for (const league of LEAGUES.filter(({ seasons }) => seasons.length)) {
    const latest = `${root}${league.folder}/${league.seasons.at(-1)}.html`;
    document.getElementById("leagues").append(link(league.title, latest, league.folder === folder));
    if (league.folder !== folder) continue;
    document.getElementById("refreshed").textContent = league.refreshed;
    const menu = document.getElementById("seasons");
    if (menu) showSeasons(menu, league.seasons);
  }
}

function showSeasons(menu, seasons) {
  const [summary, list] = menu.children;
  list.append(...seasons.map((year) => link(year, `${year}.html`, `${year}` === summary.textContent)).reverse());
  menu.hidden = false;
  addEventListener("click", ({ target }) => (menu.open &&= summary.contains(target)));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });
}

function nameIn(cell) {
  return (cell.querySelector(".team") ?? cell).textContent;
}

function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : collator.compare(nameIn(a), nameIn(b));
  headings.forEach((heading, column) => {
    if (heading.ariaHidden) return;
    const sort = () => {
      const was = heading.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : "descending" in heading.dataset;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const rows = [...table.tBodies[0].rows];
      rows.sort((a, b) => compare(a.cells[column], b.cells[column]) * (descending ? -1 : 1));
      table.tBodies[0].append(...rows);
    };
    heading.replaceChildren(element("button", { type: "button" }, ...heading.childNodes));
    heading.addEventListener("click", sort);
  });
}

function makeSearchable(search, table) {
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const rows = [...table.tBodies[0].rows].map((row) => [row, folded(nameIn(row))]);
  const filter = () => {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    for (const [row, name] of rows) row.hidden = !words.every((word) => name.includes(word));
    const found = rows.filter(([row]) => !row.hidden).length;
    document.getElementById("found").value = words.length ? `${found} of ${rows.length}` : "";
  };
  search.hidden = false;
  search.addEventListener("input", filter);
  search.addEventListener("change", () => remember({ find: search.value }));
  onArrival(({ find = "" }) => {
    search.value = find;
    filter();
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

const VENUES = ["neutral", "home", "away"]; // as the first team sees them

class Picker {
  constructor(form, data) {
    Object.assign(this, data, { fields: form.elements });
    const { teams, models } = data;
    const { first, second, venue, model } = this.fields;
    const byName = teams.toSorted((a, b) => a.name.localeCompare(b.name));
    for (const side of [first, second]) side.append(...byName.map(({ id, name }) => new Option(name, id)));
    model.append(...models.map(({ name, title }) => new Option(title, name)));
    venue.append(...VENUES.map((site) => new Option("", site)));
    model.parentElement.hidden = models.length === 1;
    venue.parentElement.hidden = models.every(({ wins }) => wins.length === 1);

    const [best, next] = models[0].order.map((team) => teams[team].id);
    const defaults = { first: best, second: next, venue: "neutral", model: models[0].name };
    const offered = (name, value) => [...this.fields[name].options].some((option) => option.value === value);
    form.addEventListener("change", ({ target }) => this.choose({ [target.name]: target.value }));
    onArrival((saved) => {
      this.choice = { ...defaults };
      for (const name in defaults) if (offered(name, saved[name])) this.choice[name] = saved[name];
      this.update();
    });
  }

  choose(changes) {
    remember(Object.assign(this.choice, changes));
    this.update();
  }

  update() {
    const { choice, fields } = this;
    this.model = this.models.find(({ name }) => name === choice.model);
    this.pair = [choice.first, choice.second].map((id) => this.teams.findIndex((team) => team.id === id));
    this.names = this.pair.map((team) => this.teams[team].name);
    // A model without venues leaves the chosen one in `choice`, for the next model that has them.
    fields.venue.disabled = this.model.wins.length === 1;
    this.site = fields.venue.disabled ? 0 : VENUES.indexOf(choice.venue);
    for (const name in choice) fields[name].value = choice[name];
    fields.venue.selectedIndex = this.site;
    this.sites = this.listed
      ? ["In either order", ...this.names.map((name) => `${name} listed first`)]
      : ["Neutral site", ...this.names.map((name) => `At ${name}`)];
    this.sites.forEach((site, index) => (fields.venue.options[index].text = site));
    document.getElementById("verdict").replaceChildren(...this.verdict());
    this.drawGrid();
  }

  // The pair's games to come, as the first team sees them.
  fixtures() {
    const [us, them] = this.pair;
    return this.meetings
      .filter(({ sides }) => sides.includes(us) && sides.includes(them))
      .map((game) => ({
        ...game,
        site: game.neutral ? 0 : game.sides[0] === us ? 1 : 2,
        chances: game.sides[0] === us ? game.chances : game.chances.toReversed(),
      }));
  }

  verdict() {
    const { model, site, names } = this;
    const [us, them] = this.pair;
    if (us === them) return ["Choose two different names."];
    const win = model.wins[site][us][them];
    if (win === null) {
      return [`No chain of results links ${names[0]} with ${names[1]}, so this model cannot compare them.`];
    }
    const ties = model.ties === "modelled";
    const loss = ties ? model.wins[[0, 2, 1][site]][them][us] : 1000 - win;
    const fixtures = this.fixtures();
    const fixture = fixtures.find((game) => game.site === site && game.model === model.name);
    const chances = fixture?.chances ?? [win, Math.max(1000 - win - loss, 0), loss];
    const labels = [names[0], this.tie[0].toUpperCase() + this.tie.slice(1), names[1]];
    const outcomes = ties ? [0, 1, 2] : [0, 2];
    const side = (n) => element("div", {}, labels[n], element("b", {}, percent(chances[n])));
    const share = (n) => element("i", { style: `flex: ${chances[n]}` });
    const halved = model.ties === "halved" ? ` These figures count a ${this.tie} as half a win for each side.` : "";
    return [
      element("div", { className: "sides" }, ...outcomes.map(side)),
      element("div", { className: "bar" }, ...outcomes.map(share)),
      element("p", { className: "note" }, `${model.title}: ${model.about}${halved}`),
      ...(fixtures.length ? [this.fixtureNote(fixture ?? fixtures[0], Boolean(fixture))] : []),
    ];
  }

  fixtureNote(game, shown) {
    const when = game.day ? `on ${game.day}` : "at a date to be set";
    const where = game.site ? (this.listed ? `with ${this.sites[game.site]}` : `at ${this.names[game.site - 1]}`) : "at a neutral site";
    const details = "allows for all that is known of that day";
    const why = game.model !== this.model.name ? "comes from another model" : `is for that venue, and ${details}`;
    const text = shown
      ? `This is the forecast of their meeting ${when}. It ${details}, so the grid may differ.`
      : `They meet ${when} ${where}, where ${this.names[0]} has a ${percent(game.chances[0])} chance. That forecast ${why}.`;
    return element("p", { className: "note", id: "meeting" }, text);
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
    const part = shown.length < this.model.order.length ? ` These are the first ${shown.length}.` : "";
    const halved = this.model.ties === "halved" ? `, with a ${this.tie} as half a win` : "";
    document.getElementById("grid-note").textContent =
      `The chance in percent that the row beats the column${this.model.wins.length > 1 ? where[this.site] : ""}${halved}.${part} Choose a cell to pick that pair.`;
  }

  cell(us, them) {
    const chance = this.model.wins[this.site][us][them];
    if (us === them || chance === null) return element("td");
    const properties = {
      title: `${this.teams[us].name} over ${this.teams[them].name}: ${percent(chance)}`,
      className: us === this.pair[0] && them === this.pair[1] ? "picked" : "",
      style: `background: ${shade(chance)}`,
      onclick: () => this.choose({ first: this.teams[us].id, second: this.teams[them].id }),
    };
    return element("td", properties, chance < 10 ? "<1" : chance > 990 ? ">99" : Math.round(chance / 10));
  }
}

showLeagues(document.body.dataset);
document.querySelectorAll("table.sortable").forEach(makeSortable);
if (document.forms.picker) {
  makeSearchable(document.getElementById("search"), document.querySelector("#rankings table"));
  new Picker(document.forms.picker, JSON.parse(document.getElementById("chances").textContent));
}
