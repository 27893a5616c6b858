// Checks the JSON or TOML files of a folder against a JSON Schema, as a Node team would without Tenon.
import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";

const [schema, folder] = process.argv.slice(2);
const names = readdirSync(folder);
const { parse } = names[0].endsWith(".toml") ? await import("smol-toml") : JSON;
const validate = new Ajv({ allErrors: true, discriminator: true, strict: false }).compile(
  JSON.parse(readFileSync(schema, "utf8")),
);
for (const name of names) {
  if (!validate(parse(readFileSync(`${folder}/${name}`, "utf8")))) {
    console.log(name, validate.errors);
    process.exitCode = 1;
  }
}
