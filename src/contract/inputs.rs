//! Gathers what is declared and what is read of a request, and joins the two.

use super::{Body, Route};
use crate::declared::rule::Rule;
use crate::declared::wire::{Binding, Kind, Property, Shape};
use crate::ir::{Language, Name};
use crate::model::Place;
use crate::summary::rule::Site;
use serde_json::Value as Json;

/// The step of a path that stands for any item of a list.
pub const ITEM: &str = "[]";
/// No more reads are noted for one operation.
const MOST_READS: usize = 512;

/// Where a value lies in a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub place: Place,
    /// Empty for all that is there.
    pub path: Vec<Name>,
}

pub struct Read {
    address: Address,
    site: Site,
    pub shape: Shape,
    pub default: Option<Json>,
}

#[derive(Default)]
pub struct Inputs {
    pub singles: Vec<(Place, Property)>,
    pub wholes: Vec<(Place, Shape)>,
    reads: Vec<Read>,
    /// What the code puts in the request itself.
    written: Vec<Address>,
    /// What the handler's parameters hold, by position.
    pub held: Vec<(usize, Address)>,
    /// What guards demand.
    pub demands: Vec<(Address, Rule)>,
    pub is_form: bool,
}

impl Address {
    pub fn whole(place: Place) -> Address {
        Address { place, path: Vec::new() }
    }

    pub fn below(&self, key: &str) -> Address {
        Address { place: self.place, path: [&self.path[..], &[key.into()]].concat() }
    }
}

impl Inputs {
    pub fn bind(&mut self, binding: Binding) {
        match binding {
            Binding::One(place, property) => self.singles.push((place, property)),
            Binding::Whole(place, shape) if self.wholes.contains(&(place, shape.clone())) => {}
            Binding::Whole(place, shape) => self.wholes.push((place, shape)),
            Binding::Form(shape) => {
                self.is_form = true;
                self.bind(Binding::Whole(Place::Body, shape));
            }
        }
    }

    pub fn read(&mut self, address: &Address, site: Site) {
        let is_written =
            |it: &Address| it.place == address.place && address.path.starts_with(&it.path);
        if self.reads.len() < MOST_READS
            && !self.written.iter().any(is_written)
            && self.noted(address).is_none()
        {
            self.reads.push(Read {
                address: address.clone(),
                site,
                shape: Shape::default(),
                default: None,
            });
        }
    }

    pub fn noted(&mut self, address: &Address) -> Option<&mut Read> {
        self.reads.iter_mut().find(|it| it.address == *address)
    }

    pub fn write(&mut self, address: Address) {
        if self.written.len() < MOST_READS && !address.path.is_empty() {
            self.written.push(address);
        }
    }

    pub fn has(&self, place: Place) -> bool {
        self.wholes.iter().any(|(own, shape)| *own == place && shape.is_telling())
    }

    pub fn finish(mut self, route: &Route<'_>) -> (Vec<(Place, Property)>, Option<Body>) {
        // Go's form values are also those of the query, which is all that there is without a body.
        if route.language == Language::Go && !route.has_body() {
            let forms = self.reads.iter_mut().filter(|it| it.address.place == Place::Body);
            forms.for_each(|it| it.address.place = Place::Query);
        }
        let mut parameters = Vec::new();
        for place in [Place::Path, Place::Query, Place::Header, Place::Cookie] {
            let is_in_path = |it: &Property| route.path_names.contains(&it.name);
            // Some frameworks have one object for the path's parameters and the query's.
            let is_there = |it: &Property| match place {
                Place::Path => is_in_path(it),
                Place::Query => route.language != Language::TypeScript || !is_in_path(it),
                _ => true,
            };
            parameters.extend(
                self.fields(route, place).into_iter().filter(is_there).map(|it| (place, it)),
            );
        }
        let body = self.body(route).filter(|_| route.has_body());
        let holds_file =
            |it: &Shape| route.wire.opened(it).properties().iter().any(|it| it.shape.holds_file());
        (parameters, body.map(|shape| Body { is_form: self.is_form || holds_file(&shape), shape }))
    }

    fn wholes_in(&self, place: Place) -> impl Iterator<Item = &Shape> {
        self.wholes.iter().filter(move |(own, _)| *own == place).map(|(_, shape)| shape)
    }

    /// A declared type keeps its name, unless something adds to it.
    fn body(&self, route: &Route<'_>) -> Option<Shape> {
        let fields = self.fields(route, Place::Body);
        let declared = self.wholes_in(Place::Body).find(|it| it.is_telling());
        match declared.or(self.wholes_in(Place::Body).next()) {
            Some(shape) if route.wire.opened(shape).properties() == fields => Some(shape.clone()),
            _ if !fields.is_empty() => Some(Shape::object(fields)),
            _ => Some(self.read_shape(&Address::whole(Place::Body))).filter(Shape::is_telling),
        }
    }

    fn fields(&self, route: &Route<'_>, place: Place) -> Vec<Property> {
        let opened: Vec<Shape> = self.wholes_in(place).map(|it| route.wire.opened(it)).collect();
        let singles =
            self.singles.iter().filter(|(own, _)| *own == place).map(|(_, it)| it.clone());
        let declared = singles.chain(opened.iter().flat_map(Shape::properties).cloned());
        let is_list = opened.iter().any(|it| matches!(it.kind, Kind::List(_) | Kind::Either(_)));
        let read = self.read_fields(&Address::whole(place)).into_iter().filter(|_| !is_list);
        let mut fields: Vec<Property> = Vec::new();
        for new in declared.chain(read) {
            let is_same = |old: &&mut Property| match place {
                Place::Header => old.name.eq_ignore_ascii_case(&new.name),
                _ => old.name == new.name,
            };
            match fields.iter_mut().find(is_same) {
                Some(old) => join(old, new),
                None => fields.push(new),
            }
        }
        for (address, rule) in self.demands.iter().filter(|(it, _)| it.place == place) {
            let is_it = |it: &&mut Property| {
                matches!(
                    &address.path[..],
                    [only] if *only == it.own_name || *only == it.name
                )
            };
            if let Some(field) = fields.iter_mut().find(is_it) {
                super::limits::apply(route, field, rule);
            }
        }
        fields
    }

    fn read_fields(&self, holder: &Address) -> Vec<Property> {
        let is_child = |it: &&Read| {
            let (last, before) = it.address.path.split_last().unzip();
            it.address.place == holder.place
                && before == Some(&holder.path[..])
                && last.is_some_and(|it| it != ITEM)
        };
        let property = |read: &Read| {
            let (name, Site { file, line }) = (&read.address.path[holder.path.len()], read.site);
            Property {
                default: read.default.clone(),
                ..Property::new(name, self.read_shape(&read.address), file, line)
            }
        };
        self.reads.iter().filter(is_child).map(property).collect()
    }

    fn read_shape(&self, address: &Address) -> Shape {
        let own = |address: &Address| self.reads.iter().find(|it| it.address == *address);
        let (fields, item) = (self.read_fields(address), address.below(ITEM));
        match own(address).map(|it| it.shape.clone()).filter(|it| it.kind != Kind::Any) {
            Some(shape) => shape,
            None if own(&item).is_some() => Shape::list(self.read_shape(&item)),
            None if fields.is_empty() => Shape::default(),
            None => Shape::object(fields),
        }
    }
}

fn join(old: &mut Property, new: Property) {
    old.is_required |= new.is_required;
    old.default = old.default.take().or(new.default);
    if old.shape.kind == Kind::Any {
        old.shape.kind = new.shape.kind;
    }
    old.shape.add(new.shape.rules);
}
