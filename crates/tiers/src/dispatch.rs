use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::{Claim, Origin, Trace, Verdict};

/// How a handler, or a whole dispatch, ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T> {
    /// Done: nothing deeper runs.
    Succeeded(T),
    /// Not this handler's business: try the next tier.
    Passed,
    /// Tried and could not, perhaps with a reason: try the next tier.
    Failed(Option<String>),
    /// Refused, with the reason: nothing deeper runs.
    Blocked(String),
}

impl<T> Outcome<T> {
    /// Which of the four this is.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Succeeded(_) => Verdict::Succeeded,
            Self::Passed => Verdict::Passed,
            Self::Failed(_) => Verdict::Failed,
            Self::Blocked(_) => Verdict::Blocked,
        }
    }

    fn stops(&self) -> bool {
        matches!(self, Self::Succeeded(_) | Self::Blocked(_))
    }

    fn followed_by(self, deeper: Self) -> Self {
        match (self, deeper) {
            (shallower, _) if shallower.stops() => shallower,
            (failed @ Self::Failed(_), Self::Passed | Self::Failed(None)) => failed,
            (_, deeper) => deeper,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Chain<H> {
    pub key: String,
    pub claims: Vec<Claim<H>>,
}

/// One run of one handler. It carries its own tier, so dispatches can nest.
///
/// It borrows nothing and a clone is the same call, so it can be handed to a script's callback.
#[derive(Debug)]
pub struct Call<H, T>(Rc<Frame<H, T>>);

#[derive(Debug)]
struct Frame<H, T> {
    chain: Arc<Chain<H>>,
    index: usize,
    trace: Option<Trace>,
    deeper: RefCell<Option<Outcome<T>>>,
}

impl<H, T> Clone for Call<H, T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<H, T: Clone> Call<H, T> {
    /// The handler to run.
    pub fn handler(&self) -> &H {
        &self.0.chain.claims[self.0.index].handler
    }

    /// The handler's module, tier and line.
    pub fn origin(&self) -> &Origin {
        &self.0.chain.claims[self.0.index].origin
    }

    /// Runs the tiers below this one with `run` and returns their outcome, or `None` if there are none.
    ///
    /// They run once. A second call returns the same outcome (a failure, if they raised an error). If the caller
    /// then passes, their outcome stands; if it fails, their success is discarded.
    pub fn invoke_deeper_handler<E>(
        &self,
        run: impl FnMut(&Self) -> Result<Outcome<T>, E>,
    ) -> Result<Option<Outcome<T>>, E> {
        let Frame { chain, index, trace, deeper } = &*self.0;
        if index + 1 == chain.claims.len() {
            return Ok(None);
        }
        if deeper.borrow().is_none() {
            deeper.replace(Some(Outcome::Failed(None)));
            deeper.replace(Some(descend(chain, index + 1, trace.as_ref(), run)?));
        }
        Ok(deeper.borrow().clone())
    }

    /// Whether [`invoke_deeper_handler`](Self::invoke_deeper_handler) has run any tier for this call.
    pub fn ran_deeper(&self) -> bool {
        self.0.deeper.borrow().is_some()
    }
}

pub(crate) fn descend<H, T: Clone, E>(
    chain: &Arc<Chain<H>>,
    from: usize,
    trace: Option<&Trace>,
    mut run: impl FnMut(&Call<H, T>) -> Result<Outcome<T>, E>,
) -> Result<Outcome<T>, E> {
    let mut so_far = Outcome::Passed;
    for (index, claim) in chain.claims.iter().enumerate().skip(from) {
        let frame = Frame { chain: Arc::clone(chain), index, trace: trace.cloned(), deeper: RefCell::new(None) };
        let call = Call(Rc::new(frame));
        let outcome = match trace {
            Some(trace) => trace.record(&chain.key, &claim.origin, || run(&call))?,
            None => run(&call)?,
        };
        let deeper = call.0.deeper.borrow().clone();
        match (outcome, deeper) {
            (rejection @ Outcome::Failed(_), Some(Outcome::Succeeded(_))) => return Ok(so_far.followed_by(rejection)),
            (outcome, Some(deeper)) => return Ok(so_far.followed_by(outcome).followed_by(deeper)),
            (outcome, None) => so_far = so_far.followed_by(outcome),
        }
        if so_far.stops() {
            break;
        }
    }
    Ok(so_far)
}
