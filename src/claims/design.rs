//! Cases for the lemmas of linear algebra in both papers, which are judged in exact rationals.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::bandit::Arms;
use crate::check::{Cases, Sides};
use crate::numeric::Exact;
use crate::numeric::exact::{self, Gram};
use crate::scenario::rounding::rounded_up;
use crate::search::Draw;

/// Exact elimination is slow, so these claims search fewer cases.
const BREADTH: f64 = 0.4;

/// The features pulled so far, and the regulariser.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Design {
    pub lambda: f64,
    pub pulled: Arms,
}

/// A vector on a dyadic grid, at one of several scales.
fn vector(draw: &mut Draw<'_>, name: &str, dimension: usize) -> Vec<f64> {
    draw.within(name, |draw| {
        let scale = draw.power_of_two("scale", -3, 3);
        draw.each("x", dimension, |draw, _| scale * draw.dyadic("entry", -1.0, 1.0, 3))
    })
}

impl Design {
    fn draw(draw: &mut Draw<'_>) -> Result<Self> {
        let dimension = draw.count("dimension", 1..=3);
        let pulled = Arms::new(draw.list("pulled", 1..=5, |draw| vector(draw, "arm", dimension)))?;
        Ok(Self { lambda: draw.power_of_two("lambda", -14, 8), pulled })
    }

    fn is_well_formed(&self) -> bool {
        self.lambda > 0.0 && self.pulled.count() <= 256 && self.pulled.dimension() <= 16
    }

    pub fn cases() -> Cases<Self> {
        Cases::searched(Self::draw).well_formed(DESIGN, Self::is_well_formed).breadth(BREADTH)
    }

    pub fn features(&self) -> impl Iterator<Item = Vec<Exact>> {
        self.pulled.iter().map(exact::vector)
    }

    /// `V_0 = λI`.
    pub fn prior(&self) -> Gram {
        Gram::new(self.pulled.dimension(), self.lambda)
    }

    /// `V_t`.
    pub fn gram(&self) -> Gram {
        let mut gram = self.prior();
        self.features().for_each(|x| gram.add(&x));
        gram
    }

    /// `x_iᵀV_i⁻¹x_i` for each round, where `V_i` holds the rounds before it.
    pub fn surprises(&self) -> impl Iterator<Item = Exact> {
        self.features().scan(self.prior(), |gram, x| {
            let surprise = gram.squared_width(&x);
            gram.add(&x);
            Some(surprise)
        })
    }

    /// `d·log(1 + t·C_b²/(dλ))`, with the least `C_b` that the features allow.
    pub fn volume_bound(&self) -> f64 {
        let (rounds, dimension) = (self.pulled.count() as f64, self.pulled.dimension() as f64);
        let mass = rounds * super::square(self.pulled.largest_norm());
        dimension * libm::log1p(mass / (dimension * self.lambda))
    }
}

const DESIGN: &str = "λ > 0, and at most 256 vectors of one dimension up to 16";

/// A design with one number for each round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Deviated {
    #[serde(flatten)]
    pub design: Design,
    pub deviations: Vec<f64>,
}

impl Deviated {
    pub fn cases() -> Cases<Self> {
        Cases::searched(|draw| {
            let design = Design::draw(draw)?;
            Ok(Self { deviations: vector(draw, "deviations", design.pulled.count()), design })
        })
        .well_formed(DESIGN, |case| case.design.is_well_formed())
        .well_formed("a deviation for each round", |case| {
            case.deviations.len() == case.design.pulled.count()
        })
        .breadth(BREADTH)
    }
}

/// A design, a vector of weights, and an arm on which to read them off.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ellipsoid {
    #[serde(flatten)]
    pub design: Design,
    /// The weights, measured from the ellipsoid's centre.
    pub offset: Vec<f64>,
    pub squared_radius: f64,
    pub arm: Vec<f64>,
}

impl Ellipsoid {
    pub fn cases() -> Cases<Self> {
        Cases::searched(|draw| {
            let design = Design::draw(draw)?;
            let [offset, arm] =
                ["offset", "arm"].map(|name| vector(draw, name, design.pulled.dimension()));
            let needed = exact::rounded(&design.gram().squared_length(&exact::vector(&offset)));
            let least = if draw.waives("inside") { 0.25 } else { 1.0 };
            let squared_radius = rounded_up(needed * draw.scale("room", least, 4.0), 3);
            Ok(Self { design, offset, squared_radius, arm })
        })
        .well_formed(DESIGN, |case| case.design.is_well_formed())
        .well_formed("vectors of the design's dimension", |case| {
            [&case.offset, &case.arm].iter().all(|v| v.len() == case.design.pulled.dimension())
        })
        .breadth(BREADTH)
    }

    pub fn cases_inside() -> Cases<Self> {
        Self::cases().premise("inside", "‖θ − θ̂‖_V ≤ r", |case| {
            let length = case.design.gram().squared_length(&exact::vector(&case.offset));
            length <= exact::of(case.squared_radius)
        })
    }

    /// `((θ − θ̂)·x)² ≤ r²‖x‖_*²`.
    pub fn reach(&self) -> Sides {
        let arm = exact::vector(&self.arm);
        let along = exact::dot(&exact::vector(&self.offset), &arm);
        let bound = exact::of(self.squared_radius) * self.design.gram().squared_width(&arm);
        Sides::exact(&along * &along, bound)
    }
}
