// Turns one of the CLI's Zod schemas into JSON Schema. What it cannot follow accepts anything.

const CONVERTERS = {
  ZodString: (def) => ({ type: "string", ...Object.assign({}, ...def.checks.map(textCheck)) }),
  ZodNumber: (def) => ({ type: "number", ...Object.assign({}, ...def.checks.map(numberCheck)) }),
  ZodBoolean: () => ({ type: "boolean" }),
  ZodUndefined: () => ({ not: {}, rule: "must be left out here" }),
  ZodLiteral: (def) => ({ enum: [def.value] }),
  ZodEnum: (def) => ({ enum: def.values }),
  ZodNativeEnum: (def) => ({ enum: Object.values(def.values) }),
  ZodArray: (def) => ({ type: "array", items: jsonSchemaOf(def.type) }),
  ZodRecord: (def) => ({ type: "object", additionalProperties: jsonSchemaOf(def.valueType) }),
  ZodOptional: (def) => jsonSchemaOf(def.innerType),
  ZodDefault: (def) => jsonSchemaOf(def.innerType),
  ZodNullable: (def) => ({ anyOf: [jsonSchemaOf(def.innerType), { type: "null" }] }),
  // A step that runs before the check may turn anything into a valid value.
  ZodEffects: (def) => (def.effect.type === "preprocess" ? {} : jsonSchemaOf(def.schema)),
  ZodUnion: (def) => ({ anyOf: def.options.map(jsonSchemaOf) }),
  ZodDiscriminatedUnion: (def) => ({
    type: "object",
    required: [def.discriminator],
    properties: { [def.discriminator]: { enum: [...def.optionsMap.keys()] } },
    anyOf: def.options.map(jsonSchemaOf),
  }),
  ZodObject: objectSchema,
};

export function jsonSchemaOf(zod) {
  const convert = CONVERTERS[zod._def.typeName];
  return convert && !zod._def.coerce ? convert(zod._def) : {};
}

function objectSchema(def) {
  const fields = Object.entries(def.shape());
  const schema = {
    type: "object",
    required: fields.filter(([, field]) => !field.isOptional()).map(([key]) => key),
    properties: Object.fromEntries(fields.map(([key, field]) => [key, jsonSchemaOf(field)])),
  };
  if (def.catchall._def.typeName !== "ZodNever" || def.unknownKeys === "passthrough") return schema;
  const treatment = def.unknownKeys === "strict" ? {} : { unknownKeys: "ignored" };
  return { ...schema, additionalProperties: false, ...treatment };
}

function textCheck(check) {
  if (check.kind === "min" && check.value === 1) return { minLength: 1 };
  if (check.kind === "url") return { pattern: "^\\s*[a-zA-Z][a-zA-Z0-9+.-]*:", rule: "must be a full URL" };
  // Python reads a pattern as JavaScript does if it has no flag, no escape and no special group.
  const isPlain = check.kind === "regex" && !check.regex.flags && !/\\|\(\?/.test(check.regex.source);
  return isPlain ? { pattern: check.regex.source } : {};
}

function numberCheck(check) {
  if (check.kind === "int") return { type: "integer" };
  if (check.kind === "min") return { [check.inclusive ? "minimum" : "exclusiveMinimum"]: check.value };
  if (check.kind === "max" && check.inclusive) return { maximum: check.value };
  return {};
}
