// The types of `../data.rs`.

interface Data {
  project: string;
  version: string;
  date: string;
  commit: string | null;
  stack: string[];
  units: Unit[];
  links: UnitLink[];
  capabilities: Capability[];
  routes: Route[];
  entries: OtherEntry[];
  machines: Machine[];
  entities: Entity[];
  coverage: Coverage;
  doubts: { area: string; reason: string; action: string }[];
  limitations: string[];
  gaps: { file: string; line: number | null; reason: string }[];
  drift: { specs: number; unmined: number; findings: Finding[] } | null;
  files: { path: string; lines: Record<number, string | undefined> }[];
}

interface Unit {
  key: string;
  name: string;
  app: string;
  description: string;
  operations: number;
  files: string[];
  capabilities: string[];
}

interface UnitLink {
  from: number;
  to: number;
  kind: "depends_on" | "extends" | "shares_data";
  weight: number;
}

interface Capability {
  name: string;
  purpose: string;
  blocks: Block[];
  uncertainties: string[];
}

interface Block {
  kind: "Requirement" | "Invariant";
  id: string;
  name: string;
  description: string;
  entities: string[];
  entries: string[];
  dependsOn: string[];
  triggers: string[];
  test: string | null;
  evidence: Citation[];
  scenarios: Scenario[];
  inputs: Field[];
  outputs: Field[];
  writes: [change: Change, entity: string][];
}

type Change = "create" | "save" | "update" | "delete";
type Field = [name: string, place: string, type: string, isRequired: boolean, limits: string];

interface Scenario {
  kind: "Success" | "Case" | "Gate" | "Rejection" | "Compensation";
  name: string;
  when: string;
  whole: string | null;
  then: string[];
  status: number | null;
  test: string | null;
  evidence: Citation[];
}

interface Citation {
  file: number;
  line: number;
  shown: [number, number];
}

interface Served {
  file: string;
  line: number;
  block: string | null;
}

interface EntryPoint extends Served {
  app: string;
  handler: string;
  access: Access;
}

interface Access {
  level: "public" | "signed-in" | "privileged" | "unknown";
  needs: string[];
  checks: { name: string }[];
  methods?: Record<string, Access>;
}

interface Entity {
  name: string;
  table: string | null;
  file: string | null;
  fields: string[];
  constraints: string[];
  relations: Relation[];
  dependents: Relation[];
  writers: { change: Change; id: string; operation: string; fields: string[]; file: string; line: number }[];
}

interface Relation {
  from: string;
  field: string;
  to: string;
  onDelete: "cascade" | "clear" | "refuse";
}

interface Coverage {
  understood: Record<"routes" | "gates" | "rejections" | "writes", { found: number; of: number }>;
  unread: { kind: string; reason: string; file: string; line: number; affects: string[] }[];
  libraries: { name: string; calls: number; operations: number }[];
}

interface Route extends EntryPoint {
  method: string;
  path: string;
  prefixUnknown: boolean;
}

interface OtherEntry extends EntryPoint {
  kind: string;
  name: string;
}

interface Machine {
  entity: string;
  field: string;
  states: string[];
  transitions: Transition[];
}

interface Transition extends Served {
  from: string[];
  to: string;
  initial: boolean;
  by: string;
}

interface Finding {
  kind: string;
  isError: boolean;
  scenario: string | null;
  was: string | null;
  now: string | null;
  affects: [id: string, name: string][];
  place: Citation;
}
