// The OpenAPI description as a page that needs no network, with a form to try each operation.

import { send, setToken } from "./api.js";
import { byId, fill, make } from "./dom.js";

const description = await (await fetch("openapi.json")).json();
const LIMITS = ["default", "minimum", "maximum", "maxLength", "minItems", "maxItems"];

const resolved = (schema) => (schema.$ref ? description.components.schemas[schema.$ref.split("/").pop()] : schema);
const jsonSchema = (part) => part?.content?.["application/json"]?.schema;

const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));

function limitsOf(schema) {
  const own = { ...schema.anyOf?.[0], ...schema };
  const limits = LIMITS.filter((name) => name in own).map((name) => `${name} ${JSON.stringify(own[name])}`);
  return [schema.description, limits.join(", ")].filter(Boolean).join(" ");
}

/** A schema in the manner of a TypeScript type. `seen` holds the objects already spelled out. */
function shape(reference, indent = "", seen = new Set()) {
  const schema = resolved(reference);
  const inner = (each) => shape(each, indent, seen);
  if (schema.anyOf) return schema.anyOf.map(inner).join(" | ");
  if (schema.enum) return schema.enum.map((each) => JSON.stringify(each)).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(inner).join(", ")}]`;
  if (schema.items) return `${inner(schema.items)}[]`;
  if (!schema.properties) return schema.type ?? "any";
  if (seen.has(schema)) return schema.title;
  seen.add(schema);
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const note = limitsOf(field);
    return `${indent}  ${name}: ${shape(field, `${indent}  `, seen)}${note && `  // ${note}`}\n`;
  });
  return `${schema.title} {\n${fields.join("")}${indent}}`;
}

function exampleOf(schema) {
  const fields = Object.entries(resolved(schema).properties).flatMap(([name, field]) => {
    const { examples } = { ...field.anyOf?.[0], ...field };
    return examples ? [[name, examples[0]]] : [];
  });
  return JSON.stringify(Object.fromEntries(fields), null, 2);
}

function trial(path, parameters, body) {
  const reply = make("pre", { hidden: true, role: "status" });
  const text = body && make("textarea", { rows: 7, "aria-label": "Request body", spellcheck: "false" }, exampleOf(body));
  const field = ({ name, required, schema }) =>
    make("label", {}, make("code", {}, name), " ", make("span.quiet", {}, limitsOf(schema)), make("input", { type: "text", name, required }));

  async function onsubmit(event) {
    event.preventDefault();
    const query = [...new FormData(event.target)].filter(([, value]) => value);
    try {
      const response = await send(path.slice(1), query, text?.value);
      const isJson = response.headers.get("content-type")?.includes("json");
      fill(reply, `HTTP ${response.status}\n`, isJson ? JSON.stringify(await response.json(), null, 2) : await response.text());
    } catch (error) {
      fill(reply, error.message);
    }
  }

  return make("form", { onsubmit }, parameters.map(field), text, make("button.primary", {}, "Send"), reply);
}

function operation(path, method, { description: purpose, parameters = [], requestBody, responses }) {
  const [body, response] = [jsonSchema(requestBody), jsonSchema(responses[200])];
  return make(
    "details.card",
    {},
    make("summary", {}, make("code", {}, `${method.toUpperCase()} ${path}`), make("p.quiet", {}, withCode(purpose))),
    body && [make("h2", {}, "Request"), make("pre", {}, shape(body))],
    response && [make("h2", {}, "Response"), make("pre", {}, shape(response))],
    make("h2", {}, "Try it"),
    trial(path, parameters, body),
  );
}

const token = make("input", { type: "password", autocomplete: "off", onchange: () => setToken(token.value) });
const tokenField = make("label", {}, "Token, sent as ", make("code", {}, "Authorization: Bearer TOKEN"), token);
fill(
  byId("operations"),
  make("p", {}, description.info.summary, " A refused request gets a 4xx or a 503, with the cause in ", make("code", {}, "detail"), "."),
  description.security && make("form", { onsubmit: (event) => event.preventDefault() }, tokenField),
  Object.entries(description.paths).flatMap(([path, methods]) => Object.entries(methods).map((entry) => operation(path, ...entry))),
);
