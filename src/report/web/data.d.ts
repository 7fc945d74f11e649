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
}

interface Scenario {
  kind: "Success" | "Case" | "Gate" | "Rejection" | "Compensation";
  name: string;
  when: string;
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
  gates: string[];
  access: { level: "public" | "signed-in" | "privileged" | "unknown"; needs: string[] };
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
