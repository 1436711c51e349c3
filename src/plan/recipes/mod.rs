//! Commands that the user has saved under words of their own, perhaps with holes for values.

mod holes;
mod recipe;
mod store;
mod wording;

pub use self::recipe::{Error, Recipe};
pub use self::store::Recipes;
use self::wording::{Heard, Value};
use super::{Attempt, Choice, Context, Declined, Origin, Proposal, Source};

/// The command of the recipe that accounts for every word, as text, so that it is judged like any other.
pub fn answer(recipes: &[Recipe], request: &str, context: &Context) -> Option<Attempt> {
    let named = recipes.iter().find(|recipe| recipe.holes.is_empty() && recipe.is_called(request));
    let (recipe, values) = named.map(|recipe| (recipe, Vec::new())).or_else(|| {
        let heard = Heard::new(request, context, recipes)?;
        let fits = recipes.iter().filter_map(|recipe| Some((recipe, heard.fit(recipe, Value::Word)?)));
        let best = fits.min_by_key(|(_, fit)| (fit.values.len(), fit.liberties));
        best.map(|(recipe, fit)| (recipe, fit.values))
    })?;
    let trace = vec!["recipe".into()];
    Some(match holes::filled(recipe, &values, context.catalog) {
        Ok(command) => Ok(Proposal {
            reason: Some(format!("you saved it as \"{}\"", recipe.words)),
            trace,
            ..Proposal::new(Source::Text(command), Origin::Recipe)
        }),
        Err(reason) => Err(Declined { trace, ..Declined::because(reason) }),
    })
}

/// The recipes that a request without an answer may have meant.
pub fn choices(recipes: &[Recipe], request: &str, context: &Context) -> Vec<Choice> {
    let Some(heard) = Heard::new(request, context, recipes) else { return Vec::new() };
    let offered = |recipe: &Recipe| {
        let open = holes::choice(recipe, context.catalog)?;
        let values = heard.fit(recipe, Value::Phrase).map(|fit| fit.values).unwrap_or_default();
        Some(values.iter().try_fold(open.clone(), |choice, value| choice.fill(value)).unwrap_or(open))
    };
    recipes.iter().filter(|recipe| heard.is_near(recipe)).filter_map(offered).collect()
}
