//! What can go wrong with a server. Each message is one line and ends with what to do.

use super::Address;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{name} is not an http or https address; set it to one such as http://127.0.0.1:11434")]
    BadAddress { name: &'static str },
    #[error("model_server is openai, but no address is set; run `oterminus config set model_url URL`")]
    NoAddress,
    #[error(
        "the model runs on {0}, not on this machine; to allow that, run `oterminus config set allow_remote true`"
    )]
    NotAllowed(String),
    #[error("the server has no model that can chat; `oterminus setup` installs one")]
    NoModels,
    #[error("no model is chosen; run `oterminus config set model {0}`, or `oterminus setup`")]
    NoneChosen(String),
    #[error("only Ollama can download models; load one with the server's own tools")]
    CannotPull,
    #[error("OTERMINUS_API_KEY holds a character that no key has; set it again")]
    BadKey,
    #[error("there is no Ollama at {0} or on PATH; get it from https://ollama.com and run `ollama serve`")]
    NotInstalled(Address),
    #[error("Ollama is not running at {0}; start it with `ollama serve`")]
    NotRunning(Address),
    #[error("cannot reach a model server at {address} ({cause}); start it, or correct the address")]
    Unreachable { address: Address, cause: String },
    #[error(
        "{0} does not answer like this kind of model server; check the address and the model_server setting"
    )]
    Foreign(Address),
    #[error("{0} redirects elsewhere, and prompts are never forwarded; give the server's own address")]
    Redirected(Address),
    #[error("{0} refused access; put a valid key in OTERMINUS_API_KEY")]
    Denied(Address),
    #[error("{address} forbids the request ({said}); mend what it names, or choose another server")]
    Forbidden { address: Address, said: String },
    #[error("{0} is where Ollama imitates OpenAI; remove /v1 from the address")]
    OpenAiPath(Address),
    #[error(
        "the model {0} is not installed; run `ollama pull {0}`, or choose another with `oterminus setup`"
    )]
    NotPulled(String),
    #[error("the server has no model named {0}; choose another with `oterminus setup`")]
    NotServed(String),
    #[error("the model server is busy or still loading ({0}); try again in a moment")]
    Busy(String),
    #[error("the model server is limiting requests ({0}); try again later, or check your account's credit")]
    Limited(String),
    #[error("the model server rejected the request ({0}); choose another model with `oterminus setup`")]
    Rejected(String),
    #[error("the model does not fit in memory ({0}); choose a smaller one with `oterminus setup`")]
    OutOfMemory(String),
    #[error("the model server failed ({0}); see its log, or choose another model with `oterminus setup`")]
    Reported(String),
    #[error("the download failed ({0}); check the model's name and the server's network, then try again")]
    PullFailed(String),
    #[error("the model server hung up before it had answered; see its log and try again")]
    HungUp,
    #[error("the model server's reply was far too long; check the address, or choose another model")]
    Oversized,
    #[error("the model server did not answer within {0} s; try again, or raise model_timeout_seconds")]
    TimedOut(u64),
    #[error("interrupted")]
    Interrupted,
    #[error("cannot set up a connection ({0}); try again")]
    Local(String),
}

impl Failure {
    /// Whether there is no model to ask, as opposed to one that did not answer.
    pub fn is_lack(&self) -> bool {
        use Failure::{NoModels, NoneChosen, NotInstalled, NotPulled, NotRunning};
        matches!(self, NotInstalled(_) | NotRunning(_) | NoModels | NoneChosen(_) | NotPulled(_))
    }
}
