//! Lets flags take the choices that the rest of the program declares, without that code knowing clap.

use clap::builder::{
    PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser, ValueParserFactory,
};

use crate::{
    cubemap::target::Target,
    export::{animation::Motion, engine::Engine},
    preset::{ColorSpace, Layout, ToneMap, UpAxis, table::Keyword},
};

fn parser<T: Keyword + Send + Sync>() -> ValueParser {
    let values = T::OPTIONS.iter().map(|(option, help)| {
        // clap keeps its texts for as long as the program runs.
        let value = PossibleValue::new(&*option.keyword().leak());
        match help.trim() {
            "" => value,
            help => value.help(help),
        }
    });
    let chosen = |word: String| {
        let mut options = T::OPTIONS.iter().map(|(option, _)| *option);
        options
            .find(|option| option.keyword() == word)
            .expect("clap has checked the word")
    };
    PossibleValuesParser::new(values).map(chosen).into()
}

macro_rules! flags_take {
    ($($choice:ty),*) => {$(
        impl ValueParserFactory for $choice {
            type Parser = ValueParser;

            fn value_parser() -> ValueParser {
                parser::<Self>()
            }
        }
    )*};
}

flags_take!(ColorSpace, Engine, Layout, Motion, Target, ToneMap, UpAxis);
