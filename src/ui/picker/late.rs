//! Asks the model on another thread, while the picker has the terminal.

use std::sync::mpsc::{Receiver, Sender};

use crate::plan::Dialogue;
use crate::request::{Reply, Session};

pub type Late = Receiver<News>;

pub enum News {
    /// What is under way.
    Status(String),
    Done(Box<Reply>),
}

struct Relay(Sender<News>);

pub fn ask(input: &str, session: &Session, sender: Sender<News>) {
    let mut relay = Relay(sender);
    let reply = session.ask_model(input, &mut relay);
    relay.tell(News::Done(reply.into()));
}

impl Relay {
    fn tell(&self, news: News) {
        // The user may have picked already.
        let _ = self.0.send(news);
    }
}

impl Dialogue for Relay {
    fn choose(&mut self, _: &str, _: &[String]) -> Option<usize> {
        None
    }

    fn warn(&mut self, text: &str) {
        self.tell(News::Status(text.into()));
    }

    fn waiting(&mut self, on: Option<&str>) {
        self.tell(News::Status(on.map(|what| format!("{what}…")).unwrap_or_default()));
    }
}
