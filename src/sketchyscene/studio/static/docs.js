// The API's reference, made from the server's own OpenAPI document. Each route can be tried in place.

import { request, requestJson, useOwnerToken } from "./api.js";
import { showPage, startPage } from "./ui/dialogs.js";
import { button, html, refill } from "./ui/dom.js";
import { saveAs } from "./ui/files.js";

/** @typedef {Record<string, any>} Schema */
/** @typedef {{name: string, place: string, required: boolean, schema: Schema}} Field */

const MULTIPART = "multipart/form-data";
const LONGEST_REPLY = 20_000;

/** @type {Record<string, Schema>} */
let schemas = {};

/** @param {Schema} schema @returns {Schema} */
function resolved(schema) {
  return schema.$ref ? { ...schemas[schema.$ref.split("/").at(-1)], ...schema, $ref: undefined } : schema;
}

/** @param {Schema} schema */
function isFile(schema) {
  return Boolean((schema.items ?? schema).contentMediaType) || (schema.items ?? schema).format === "binary";
}

/** A schema in the manner of a TypeScript type. @param {Schema} given @returns {string} */
function typeOf(given, indent = "") {
  const schema = resolved(given);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map((/** @type {Schema} */ one) => typeOf(one, indent)).join(" | ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map(JSON.stringify).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map((/** @type {Schema} */ one) => typeOf(one)).join(", ")}]`;
  if (schema.items) return `${typeOf(schema.items, indent)}[]`;
  if (!schema.properties) return isFile(schema) ? "file" : (schema.type ?? "any");
  const lines = Object.entries(schema.properties).map(
    ([name, one]) => `${indent}  ${name}: ${typeOf(one, `${indent}  `)}\n`,
  );
  return `{\n${lines.join("")}${indent}}`;
}

/** A description, with what stands between backticks set as code. */
function prose(text = "") {
  return text.split("`").map((part, place) => (place % 2 ? html("code", {}, part) : part));
}

/** @param {Schema} operation @returns {Field[]} */
function fieldsOf({ parameters = [], requestBody }) {
  const [place, body] = Object.entries(requestBody?.content ?? {})[0] ?? ["", { schema: {} }];
  const { properties = {}, required = [] } = resolved(body.schema);
  return [
    ...parameters.map((/** @type {Schema} */ parameter) => ({ ...parameter, place: parameter.in })),
    ...Object.entries(properties).map(([name, schema]) => ({ name, place, schema, required: required.includes(name) })),
  ];
}

/** @param {Field} field */
function fieldRow({ name, required, schema }) {
  const start = schema.default ?? schema.examples?.[0];
  const text = typeof start === "object" && !Array.isArray(start) ? JSON.stringify(start) : start?.toString();
  const hint = html("p", { class: "hint" }, ...prose(resolved(schema).description));
  const kind = isFile(schema) ? { type: "file", multiple: "items" in schema } : { value: text };
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, html("code", {}, name), required && html("small", {}, " required")),
    html("td", {}, html("pre", {}, typeOf(schema)), hint),
    html("td", {}, html("input", { name, required, "aria-label": name, ...kind })),
  );
}

/** @param {string} method @param {string} path @param {Field[]} fields @param {FormData} values */
function send(method, path, fields, values) {
  const [query, parts] = [new URLSearchParams(), new FormData()];
  /** @type {Record<string, unknown>} */
  const json = {};
  for (const { name, place, schema } of fields) {
    for (const value of values.getAll(name).filter(Boolean)) {
      if (place === MULTIPART) parts.append(name, value);
      else if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(`${value}`));
      else if (place === "query") query.append(name, `${value}`);
      else json[name] = schema.type === "string" ? value : JSON.parse(`${value}`);
    }
  }
  const places = fields.map((field) => field.place);
  return request(
    method,
    `${path}?${query}`,
    places.includes(MULTIPART) ? parts : places.includes("application/json") ? json : undefined,
  );
}

/** @param {Response} response */
async function shown(response) {
  const type = response.headers.get("Content-Type") ?? "";
  if (type.startsWith("image/"))
    return html("img", { src: URL.createObjectURL(await response.blob()), alt: "The reply" });
  if (type === "application/json")
    return html("pre", {}, JSON.stringify(await response.json(), null, 2).slice(0, LONGEST_REPLY));
  const name = response.headers.get("Content-Disposition")?.match(/"(.+)"/)?.[1];
  if (name) await saveAs(response, name);
  return html("pre", {}, `${response.status} ${response.statusText}`);
}

/** @param {string} method @param {string} path @param {Schema} operation */
function route(method, path, operation) {
  const [fields, reply] = [fieldsOf(operation), html("div", { class: "reply" })];
  const content = operation.responses["200"]?.content;
  const gives = content?.["application/json"]
    ? typeOf(content["application/json"].schema)
    : content
      ? "a file"
      : "nothing";
  const trial = html("form", {}, html("table", {}, ...fields.map(fieldRow)));
  trial.append(
    html("h3", {}, "Gives"),
    html("pre", {}, gives),
    button("Try it", () => {}, { type: "submit", class: "primary" }),
  );
  trial.addEventListener("submit", async (event) => {
    event.preventDefault();
    refill(reply, await shown(await send(method, path, fields, new FormData(trial))));
  });
  const line = [
    html("b", { class: "method" }, method),
    html("code", {}, path),
    html("span", { class: "hint" }, operation.summary),
  ];
  const description = html("p", {}, ...prose(operation.description));
  return html("details", {}, html("summary", {}, ...line), description, trial, reply);
}

startPage(async () => {
  useOwnerToken();
  const { info, paths, components } = await requestJson("GET", "/openapi.json");
  schemas = components.schemas;
  /** @type {Map<string, HTMLElement>} */
  const sections = new Map();
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      const [tag] = operation.tags;
      if (!sections.has(tag)) sections.set(tag, html("section", {}, html("h2", {}, tag)));
      sections.get(tag)?.append(route(method.toUpperCase(), path, operation));
    }
  }
  const download = async () => saveAs(await request("GET", "/openapi.json"), "openapi.json");
  const logo = html("a", { href: "/" }, html("img", { src: "/static/icon.svg", alt: "The studio" }));
  const header = html(
    "header",
    {},
    logo,
    html("h1", {}, "HTTP API"),
    button("openapi.json", download, { class: "outlined" }, "download"),
  );
  const errors = "A refusal is JSON whose “detail” names the cause.";
  showPage(
    html("main", { class: "sheet" }, header, html("p", {}, `${info.description} ${errors}`), ...sections.values()),
  );
});
