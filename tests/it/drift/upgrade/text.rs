//! Specs cut into blocks and scenarios at their headings, with no help from the product's parser.

#[derive(Clone)]
pub struct Spec {
    pub path: String,
    pub header: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Block {
    pub head: Section,
    pub scenarios: Vec<Section>,
    /// The `##` heading that follows it, with its text.
    pub tail: String,
}

/// From its heading on.
#[derive(Clone)]
pub struct Section(pub String);

fn cut_before<'a>(text: &'a str, heading: &str) -> Vec<&'a str> {
    let starts = text.match_indices(&format!("\n{heading} ")).map(|(at, _)| at + 1).collect();
    let cuts = [vec![0], starts, vec![text.len()]].concat();
    cuts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

impl Spec {
    pub fn new(path: &str, text: &str) -> Spec {
        let block = |text: &&str| {
            let parts = cut_before(text, "##");
            let sections = cut_before(parts[0], "####").into_iter();
            let mut scenarios: Vec<Section> = sections.map(|s| Section(s.to_owned())).collect();
            Block { head: scenarios.remove(0), scenarios, tail: parts[1..].concat() }
        };
        let parts = cut_before(text, "###");
        let blocks = parts[1..].iter().map(block).collect();
        Spec { path: path.to_owned(), header: parts[0].to_owned(), blocks }
    }

    pub fn text(&self) -> String {
        let mut text = self.header.clone();
        for block in &self.blocks {
            text.extend(block.sections().map(|section| section.0.as_str()));
            text += &block.tail;
        }
        text
    }
}

impl Block {
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        std::iter::once(&self.head).chain(&self.scenarios)
    }

    /// Whether both are about the same code, going by what a reader would go by.
    pub fn is_like(&self, other: &Block) -> bool {
        let shares = |key| self.head.values(key).any(|a| other.head.values(key).any(|b| a == b));
        if self.head.value("entry").is_some() { shares("entry") } else { shares("id") }
    }
}

impl Section {
    pub fn name(&self) -> &str {
        self.0.lines().next().unwrap().split_once(": ").unwrap().1
    }

    pub fn values<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        let start = format!("<!-- {key}: ");
        self.0.lines().filter_map(move |line| line.strip_prefix(&start)?.strip_suffix(" -->"))
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.values(key).next()
    }

    pub fn rule(&self) -> Option<&str> {
        self.value("rule")?.split(' ').next()
    }

    /// Its steps, or its paragraph.
    pub fn body(&self) -> String {
        let is_prose = |line: &&str| !line.is_empty() && !line.starts_with(['#', '<', '>']);
        self.0.lines().filter(is_prose).collect::<Vec<_>>().join("\n")
    }

    /// Those in its last step.
    pub fn statuses(&self) -> Vec<u16> {
        let body = self.body();
        let numbers =
            body.lines().last().unwrap_or_default().split([' ', ',']).flat_map(str::parse);
        numbers.filter(|number| (200..600).contains(number)).collect()
    }

    /// Whether a reader sees these words, and not only in a comment.
    pub fn shows(&self, words: &str) -> bool {
        let mut pieces = self.0.split("<!--");
        pieces.any(|piece| piece.split_once("-->").map_or(piece, |(_, rest)| rest).contains(words))
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        self.0 = self.0.replacen(old, new, 1);
    }
}
