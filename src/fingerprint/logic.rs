//! A condition as its prime implicants: the one form that all equal conditions share, however they
//! are nested, negated or ordered.

use crate::summary::digest::Digest;

/// A part with more alternatives than this is taken as one test.
const MOST_CUBES: usize = 24;

/// A test's digest, and whether it holds.
pub type Literal = (u64, bool);
/// Tests that all hold. Sorted.
pub type Cube = Vec<Literal>;

/// Holds if any of its cubes does. Sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cover(pub Vec<Cube>);

impl Cover {
    pub fn fixed(holds: bool) -> Cover {
        Cover(Vec::from_iter(holds.then(Vec::new)))
    }

    pub fn test(digest: u64, holds: bool) -> Cover {
        Cover(vec![vec![(digest, holds)]])
    }

    /// `all` if `is_all`, else `any`.
    pub fn junction(is_all: bool, parts: Vec<Cover>) -> Cover {
        if is_all { Cover::all(parts) } else { Cover::any(parts) }
    }

    pub fn all(mut parts: Vec<Cover>) -> Cover {
        // Single tests first: they prune the most.
        parts.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
        let product = |parts: &[Cover]| parts.iter().try_fold(Cover::fixed(true), Cover::and);
        product(&parts).unwrap_or_else(|| {
            let sealed: Vec<Cover> = parts.into_iter().map(Cover::sealed).collect();
            product(&sealed).unwrap_or(Cover::fixed(true))
        })
    }

    pub fn any(parts: Vec<Cover>) -> Cover {
        let given = without_absorbed(parts.into_iter().flat_map(|part| part.0).collect());
        let mut cubes = given.clone();
        while cubes.len() <= MOST_CUBES {
            let pairs = cubes
                .iter()
                .enumerate()
                .flat_map(|(at, a)| cubes[..at].iter().filter_map(move |b| consensus(a, b)));
            let new: Vec<Cube> =
                pairs.filter(|new| !cubes.iter().any(|known| is_within(known, new))).collect();
            if new.is_empty() {
                return Cover(cubes);
            }
            cubes = without_absorbed([cubes, new].concat());
        }
        Cover(given).sealed()
    }

    /// The product of two complete covers is complete.
    fn and(self, other: &Cover) -> Option<Cover> {
        let both = self.0.iter().flat_map(|a| other.0.iter().filter_map(|b| joined(a, b)));
        Some(Cover(without_absorbed(both.collect()))).filter(|it| it.0.len() <= MOST_CUBES)
    }

    fn sealed(self) -> Cover {
        if self.0.len() > 1 { Cover::test(self.digest(), true) } else { self }
    }

    pub fn digest(&self) -> u64 {
        Digest::in_any_order("any", self.0.iter().map(|cube| digest_of(cube)))
    }
}

pub fn digest_of(cube: &[Literal]) -> u64 {
    Digest::in_order("all", cube.iter().flat_map(|(test, holds)| [*test, u64::from(*holds)]))
}

fn is_within(part: &Cube, whole: &Cube) -> bool {
    part.iter().all(|literal| whole.binary_search(literal).is_ok())
}

fn without_absorbed(mut cubes: Vec<Cube>) -> Vec<Cube> {
    cubes.sort_unstable_by_key(Vec::len);
    let mut kept: Vec<Cube> = Vec::with_capacity(cubes.len());
    for cube in cubes {
        if !kept.iter().any(|shorter| is_within(shorter, &cube)) {
            kept.push(cube);
        }
    }
    kept.sort_unstable();
    kept
}

/// None if they contradict each other.
fn joined(a: &[Literal], b: &[Literal]) -> Option<Cube> {
    let mut cube = [a, b].concat();
    cube.sort_unstable();
    cube.dedup();
    cube.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(cube)
}

/// What holds on both sides of the one test on which two cubes disagree.
fn consensus(a: &Cube, b: &Cube) -> Option<Cube> {
    let (test, _) = a.iter().find(|(test, holds)| b.binary_search(&(*test, !holds)).is_ok())?;
    let rest = |cube: &Cube| Vec::from_iter(cube.iter().copied().filter(|it| it.0 != *test));
    joined(&rest(a), &rest(b))
}

#[cfg(test)]
mod tests {
    use super::Cover;
    use crate::term::mix;

    /// A seeded formula over four tests, with its truth table.
    fn formula(seed: &mut u64, depth: u32) -> (Cover, u16) {
        *seed = mix(*seed + 1);
        let (test, flag) = (*seed % 4, *seed & 16 == 0);
        if depth == 0 {
            let table = [0xaaaa, 0xcccc, 0xf0f0, 0xff00u16][test as usize];
            return (Cover::test(test, flag), if flag { table } else { !table });
        }
        let ((a, first), (b, second)) = (formula(seed, depth - 1), formula(seed, depth - 1));
        (Cover::junction(flag, vec![a, b]), if flag { first & second } else { first | second })
    }

    #[test]
    fn conditions_are_equal_exactly_when_their_truth_tables_are() {
        let all: Vec<_> = (0..400).map(|mut seed| formula(&mut seed, 3)).collect();
        for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            assert_eq!(a.0 == b.0, a.1 == b.1, "{a:?} {b:?}");
        }
    }
}
