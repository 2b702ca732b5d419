//! A controller's action as a request: who sends it, for which record, and with what params.

use crate::code::{Arg, Call, Expr};
use crate::rails::{Application, CREATE, FORM, ID, Model, PARAMS, Record, Route, USER};
use crate::ruby::Node;
use crate::search::{Inventor, Program};

fn argument(name: &str, value: Expr) -> Arg {
    Arg { name: name.to_owned(), ..Arg::positional(value) }
}

fn reference(name: &str) -> Expr {
    Expr::Name(format!("arg_{name}"))
}

fn with_argument(program: &Program, name: &str, value: Expr) -> Program {
    let mut changed = program.clone();
    changed.args.iter_mut().filter(|arg| arg.name == name).for_each(|arg| arg.value = value.clone());
    changed
}

/// The forms of a request that have one argument as the anchor has it, or simpler. The user stays signed in.
pub fn simpler_requests(program: &Program, anchor: &Program) -> Vec<Program> {
    let mut found = vec![Program { steps: anchor.steps.clone(), ..program.clone() }];
    for arg in program.args.iter().filter(|arg| anchor.arg(&arg.name) != Some(&arg.value)) {
        let values = anchor.arg(&arg.name).cloned().into_iter().chain(crate::rails::simpler(&arg.value));
        found.extend(values.map(|value| with_argument(program, &arg.name, value)));
    }
    found
}

/// What code takes from its params.
#[derive(Default)]
pub(super) struct Keys {
    /// As in `params[:key]`.
    pub read: Vec<String>,
    pub required: Vec<String>,
    pub permitted: Vec<String>,
}

fn keys_in(body: &Node, Keys { read, required, permitted }: &mut Keys) {
    body.walk(&mut |node| {
        let Some(call) = node.call() else { return };
        let is_on_params = call.receiver.as_ref().and_then(Node::call).is_some_and(|inner| inner.name == PARAMS);
        let names = call.args.iter().filter_map(Node::text).map(str::to_owned);
        match call.name.as_str() {
            "[]" | "fetch" if is_on_params => read.extend(names.take(1)),
            "require" if call.receiver.is_some() => required.extend(names),
            "permit" => permitted.extend(names),
            _ => {}
        }
    });
}

impl<'a> Inventor<'a> {
    fn route(&self) -> Option<(&'a Route, Option<&'a Model>)> {
        let (application, method) = (self.application()?, &self.knowledge.index.methods[self.method]);
        let route = application.route(&method.owner, &method.name).filter(|_| !method.on_class)?;
        Some((
            route,
            route
                .model
                .as_ref()
                .and_then(|class| application.model(class))
                .filter(|model| model.factory.is_some() || model.fixtures.is_some()),
        ))
    }

    /// The request of a user who may make it, for a record that exists, with valid params.
    pub fn request(&mut self) -> Option<Program> {
        let (route, model) = self.route()?;
        let mut program = Program::new(None, Vec::new());
        self.sign_in(&mut program);
        // A new record takes its parents from one that exists.
        let is_needed = |model: &&Model| {
            !matches!(route.action.as_str(), "new" | "create")
                || !route.parts.is_empty()
                || self.form_keys(model).next().is_some()
        };
        program.args.extend(model.filter(is_needed).map(|model| argument(&model.key, self.owned(model, &program))));
        let mut parts = Vec::new();
        for part in &route.parts {
            parts.push(Arg::keyword(part, self.segment(part, model, &mut program)));
        }
        let path = match &route.name {
            Some(name) => Expr::function(&format!("{name}_path"), parts.into_iter().map(|part| part.value)),
            None => {
                let action = [("controller", &route.controller_path), ("action", &route.action)]
                    .map(|(key, name)| Arg::keyword(key, Expr::str(name)));
                Call::new(
                    None,
                    "url_for",
                    [&action[..], &parts, &[Arg::keyword("only_path", Expr::Bool(true))]].concat(),
                )
                .into()
            }
        };
        let form = model.and_then(|model| Some((Expr::sym(&model.key), self.form(route, model)?)));
        let read = self.keys(&[self.method]).read;
        let mut args = vec![Arg::positional(path)];
        if form.is_some() || read.iter().any(|key| !route.parts.contains(key)) {
            program.args.push(argument(PARAMS, Expr::Hash(Vec::from_iter(form))));
            args.push(Arg::keyword(PARAMS, reference(PARAMS)));
        }
        program.request = Some(Call { command: true, ..Call::new(None, &route.verb, args) }.into());
        Some(if self.dice.percent(self.heat) {
            self.with_request_changed(&program).unwrap_or(program)
        } else {
            program
        })
    }

    fn sign_in(&self, program: &mut Program) {
        let Some(application) = self.application().filter(|it| it.devise.is_some() || it.settings.sign_in.is_some())
        else {
            return;
        };
        let usual = application.model(self.user_class()).and_then(Model::usual);
        let Some(user) = application.settings.user.clone().map(Expr::Raw).or(usual) else {
            return;
        };
        program.args.push(argument(USER, user));
        let steps = application.settings.permit.iter().map(|_| "permit").chain(["sign_in"]);
        program.steps.extend(steps.map(|name| Expr::function(name, [reference(USER)])));
    }

    /// A record that belongs to the user, where it can.
    fn owned(&self, model: &Model, program: &Program) -> Expr {
        let Some(factory) = &model.factory else { return model.usual().unwrap_or(Expr::Nil) };
        let record = Record::new(CREATE, factory);
        let class = self.user_class();
        let owner = model.associations.iter().find(|parent| {
            parent.parent && parent.class == class && model.keys.contains(&format!("{}_id", parent.name))
        });
        match owner.filter(|_| program.arg(USER).is_some()) {
            Some(owner) => record.with(&owner.name, reference(USER)).into(),
            None => record.into(),
        }
    }

    fn segment(&mut self, part: &str, model: Option<&Model>, program: &mut Program) -> Expr {
        let stem = part.trim_end_matches("_id");
        match model {
            Some(model) if part == ID || stem == model.key => {
                program.args.push(argument(ID, reference(&model.key).send("to_param", [])));
                reference(ID)
            }
            Some(model) if model.keys.iter().any(|key| key == part) => reference(&model.key).send(stem, []),
            _ => {
                let heat = std::mem::replace(&mut self.heat, 0);
                let value = self
                    .record_named(stem, 0)
                    .unwrap_or_else(|| if part.ends_with(ID) { Expr::Int(1) } else { Expr::str(stem) });
                self.heat = heat;
                program.args.push(argument(stem, value));
                reference(stem)
            }
        }
    }

    fn user_class(&self) -> &'a str {
        self.application().map_or("", Application::user_class)
    }

    /// The foreign keys that a form would send. Its user is the one who is signed in.
    fn form_keys<'m>(&self, model: &'m Model) -> impl Iterator<Item = &'m String> + use<'m, 'a> {
        let user = self.user_class();
        let is_users =
            move |key: &str| model.associations.iter().any(|it| it.class == user && key == format!("{}_id", it.name));
        model.keys.iter().filter(move |key| !is_users(key))
    }

    /// The attributes that a form would send.
    fn form(&self, route: &Route, model: &Model) -> Option<Expr> {
        match route.action.as_str() {
            "create" if model.factory.is_none() => {
                let required =
                    model.attributes.iter().filter(|it| model.invalid.iter().any(|(name, ..)| *name == it.name));
                Some(Expr::Hash(
                    required.filter_map(|it| Some((Expr::sym(&it.name), it.values.first()?.literal()?))).collect(),
                ))
            }
            "create" => {
                let record = Record::new(FORM, model.factory.as_ref()?);
                Some(
                    self.form_keys(model)
                        .fold(record, |record, key| record.with(key, reference(&model.key).send(key, [])))
                        .into(),
                )
            }
            "update" => {
                let class = self.knowledge.index.classes.get(&route.controller)?;
                let permitted = self.keys(&class.methods).permitted;
                let open = model
                    .attributes
                    .iter()
                    .filter(|attribute| permitted.is_empty() || permitted.contains(&attribute.name));
                let is_text = |values: &[crate::probe::Value]| {
                    matches!(values.first().and_then(|value| value.literal()), Some(Expr::Str(_)))
                };
                let attribute = open.min_by_key(|attribute| attribute.closed || !is_text(&attribute.values))?;
                Some(Expr::Hash(vec![(Expr::sym(&attribute.name), attribute.values.get(1)?.literal()?)]))
            }
            _ => None,
        }
    }

    pub(super) fn keys(&self, methods: &[usize]) -> Keys {
        let mut keys = Keys::default();
        methods
            .iter()
            .filter_map(|method| self.knowledge.index.methods[*method].body())
            .for_each(|body| keys_in(body, &mut keys));
        keys
    }

    /// The same request with one attribute of its form set.
    fn with_field(&self, program: &Program, name: &str, value: Expr) -> Option<Program> {
        let Expr::Hash(mut params) = program.arg(PARAMS)?.clone() else { return None };
        let key = Expr::sym(&self.route()?.1?.key);
        let (_, form) = params.iter_mut().find(|(own, _)| *own == key)?;
        *form = match Record::of(form) {
            Some(record) => record.with(name, value).into(),
            None => Expr::Hash(vec![(Expr::sym(name), value)]),
        };
        Some(with_argument(program, PARAMS, Expr::Hash(params)))
    }

    pub(super) fn with_request_changed(&mut self, program: &Program) -> Option<Program> {
        let (route, model) = self.route()?;
        match self.dice.below(10) {
            0..=2 => {
                let read = self.keys(&self.focus).read;
                let key = self
                    .dice
                    .pick(&read)
                    .filter(|key| !route.parts.contains(key) && model.is_none_or(|model| model.key != **key))?;
                let Expr::Hash(mut params) = program.arg(PARAMS)?.clone() else { return None };
                let known = model.and_then(|model| self.dice.pick(&model.attribute(key)?.values)?.literal());
                let text = self.literal(|value| matches!(value, Expr::Str(_))).filter(|_| self.dice.percent(40));
                params.retain(|(own, _)| own.text() != Some(key));
                params.push((Expr::sym(key), known.or(text).unwrap_or(Expr::str("1"))));
                Some(with_argument(program, PARAMS, Expr::Hash(params)))
            }
            3 | 4 if program.arg(PARAMS).is_some() => {
                let (name, value, _) = self.dice.pick_early(&model?.invalid)?;
                self.with_field(program, name, value.literal()?)
            }
            5 => {
                let child = self.child(&self.known(program), &self.mentions())?;
                Some(Program {
                    steps: [child].into_iter().chain(program.steps.iter().cloned()).collect(),
                    ..program.clone()
                })
            }
            _ => self.with_record_varied(program, &self.mentions()),
        }
    }

    /// The usual request, and those that the guards around an action turn away.
    pub(super) fn request_cases(&mut self, anchor: Option<&Program>) -> Option<Vec<Program>> {
        let (_, model) = self.route()?;
        let usual = anchor.cloned().or_else(|| self.request())?;
        let plain = self.request().and_then(|plain| Some(with_argument(&usual, USER, plain.arg(USER)?.clone())));
        let without = |name: &str| {
            let steps: Vec<Expr> =
                usual.steps.iter().filter(|step| step.call().is_none_or(|call| call.name != name)).cloned().collect();
            (steps != usual.steps).then(|| Program { steps, ..usual.clone() })
        };
        let invalid = model
            .iter()
            .flat_map(|model| &model.invalid)
            .take(2)
            .filter_map(|(name, value, _)| self.with_field(&usual, name, value.literal()?));
        let missing = usual.arg(ID).map(|_| with_argument(&usual, ID, Expr::Int(0)));
        Some(
            [usual.clone()]
                .into_iter()
                .chain(invalid)
                .chain(missing)
                .chain(without("permit"))
                .chain(plain)
                .chain(without("sign_in"))
                .collect(),
        )
    }
}
