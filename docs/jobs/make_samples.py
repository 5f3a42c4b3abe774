"""Writes the generated tables that the job pages use into the current folder."""

import numpy as np
import pandas as pd
from scipy.special import expit


def clinic(rng, rows=400):
    age, glucose, bmi = rng.normal((50, 110, 29), (12, 25, 5), (rows, 3)).T
    smoker = rng.random(rows) < 0.3
    log_odds = -1 + 0.03 * (age - 50) + 0.04 * (glucose - 110) + 0.1 * (bmi - 29) + 0.5 * smoker
    return {
        "age": age.round(),
        "sex": rng.choice(["female", "male"], rows),
        "glucose": glucose.round(),
        "bmi": np.where(rng.random(rows) < 0.05, np.nan, bmi.round(1)),
        "smoker": np.where(smoker, "yes", "no"),
        "old_score": expit(-0.8 + 0.04 * (age - 50) + 0.08 * (bmi - 29)).round(3),
        "diabetes": np.where(rng.random(rows) < expit(log_odds), "yes", "no"),
    }


def loans(rng, rows=900):
    job = rng.choice(["salaried", "freelance", "part-time"], rows, p=[0.6, 0.25, 0.15])
    income, amount = np.exp(rng.normal((10.5, 9.3), (0.4, 0.6), (rows, 2))).T
    late = rng.poisson(0.4, rows)
    log_odds = -1.9 + 1.3 * np.log(amount / income) + 0.9 * late + 0.8 * (job == "part-time")
    return {
        "job": job,
        "income": income.round(-2),
        "amount": amount.round(-2),
        "late_payments": late,
        "outcome": np.where(rng.random(rows) < expit(log_odds), "default", "repaid"),
    }


def houses(rng, rows=400):
    district = rng.integers(3, size=rows)
    area, built = rng.lognormal(4.6, 0.35, rows), rng.integers(1920, 2021, rows)
    value = 2500 * area * np.array([1.5, 1.0, 0.8])[district] * (1 + ((built - 1965) / 110) ** 2)
    return {
        "district": np.array(["centre", "north", "south"])[district],
        "area": area.round(),
        "built": built,
        "price": (value * rng.lognormal(0, 0.12, rows)).round(-3),
    }


def sales(rng, days=210):
    day = np.repeat(pd.date_range("2025-01-06", periods=days), 2)
    promotion = rng.random(len(day)) < 0.15
    usual = np.tile([80, 130], days) * np.array([1, 0.9, 0.9, 1, 1.2, 1.6, 0.6])[day.day_of_week]
    return {
        "day": day,
        "shop": np.tile(["harbour", "station"], days),
        "promotion": np.where(promotion, "yes", "no"),
        "units": rng.poisson(usual * (1 + 0.3 * promotion)),
    }


def predicted(rng, rows=600):
    log_odds = rng.normal(-1, 1.5, rows)
    return {
        "hospital": rng.choice(["east", "west"], rows),
        "network": expit(1.6 * (log_odds + rng.normal(0, 0.5, rows))).round(4),
        "checklist": expit(-0.4 + 0.6 * (log_odds + rng.normal(0, 1.2, rows))).round(2),
        "readmitted": np.where(rng.random(rows) < expit(log_odds), "yes", "no"),
    }


def survey(rng, rows=600):
    """Rural homes are a fifth of the population, and half of the sample."""
    rural, people = rng.random(rows) < 0.5, 1 + rng.poisson(1.5, rows)
    income = rng.lognormal(3.5, 0.4, rows).round(1)
    spending = 5 + np.where(rural, 0.3, 0.6) * income + 2 * people + rng.normal(0, 4, rows)
    return {
        "area": np.where(rural, "rural", "urban"),
        "people": people,
        "income": income,
        "sampling_weight": (np.where(rural, 250, 1000) * rng.uniform(0.7, 1.3, rows)).round(1),
        "spending": spending.round(1),
    }


def policies(rng, rows=800):
    age, years = rng.integers(18, 80, rows), rng.uniform(0.1, 4, rows).round(2)
    area = rng.choice(["city", "country"], rows)
    rate = 0.3 * np.exp(-0.02 * (age - 45) + 0.5 * (area == "city"))
    return {"age": age, "area": area, "years": years, "claims": rng.poisson(rate * years)}


def cohort(rng, rows=600):
    """Patients join over ten years, and all follow-up ends with 2024."""
    age, nodes, joined = rng.normal(60, 10, rows), rng.poisson(2, rows), rng.uniform(0, 10, rows)
    relapse = rng.exponential(200 * np.exp(-0.3 * nodes))
    death = rng.exponential(400 * np.exp(-0.06 * (age - 60)))
    times = np.array([12 * (10 - joined), relapse, death])
    return {
        "joined": (2015 + joined).astype(int),
        "age": age.round(),
        "nodes": nodes,
        "old_risk": expit(-1.2 + 0.25 * nodes + rng.normal(0, 0.4, rows)).round(2),
        "ending": np.array(["none", "relapse", "death"])[times.argmin(axis=0)],
        "months": times.min(axis=0).round(1),
    }


def visits(rng, rows=400, each=5):
    """Each patient has a level of their own, which no column tells."""
    patients = rows // each
    age, weight, level = (
        np.repeat(rng.normal(mean, deviation, patients), each)
        for mean, deviation in ((55, 12), (80, 12), (0, 10))
    )
    dose = rng.choice([0, 10, 20], rows)
    return {
        "patient": np.repeat([f"P{number:03}" for number in range(patients)], each),
        "age": age.round(),
        "weight": weight.round(1),
        "dose": dose,
        "pressure": (105 + 0.6 * age - dose + level + rng.normal(0, 3, rows)).round(),
    }


def reviews(rng, rows=400):
    items = rng.choice(["kettle", "lamp", "chair", "radio", "blanket"], rows)
    opinions = ["works well", "looks lovely", "is fine", "feels cheap", "stopped working"]
    opinion, price = rng.integers(5, size=rows), rng.lognormal(3.5, 0.5, rows).round()
    uses = rng.choice(["for the office", "as a gift", "for my flat", "for a trip"], rows)
    parts = zip(items, uses, rng.integers(2, 30, rows), opinion, strict=True)
    return {
        "price": price,
        "review": [
            f"I got this {a} {b} {c} days ago, and it {opinions[d]}." for a, b, c, d in parts
        ],
        "returned": np.where(rng.random(rows) < expit(opinion - 4 + price / 40), "yes", "no"),
    }


if __name__ == "__main__":
    tables = (visits, clinic, loans, houses, sales, predicted, reviews, survey, policies, cohort)
    for table in tables:
        frame = pd.DataFrame(table(np.random.default_rng(0)))
        frame.to_csv(f"{table.__name__}.csv", index=False)
    targets = {loans: "outcome", houses: "price", policies: "claims", cohort: ["ending", "months"]}
    targets |= {visits: "pressure", reviews: "returned"}
    for table, target in targets.items():
        new_rows = pd.DataFrame(table(np.random.default_rng(1), rows=10)).drop(columns=target)
        new_rows.to_csv(f"new-{table.__name__}.csv", index=False)
    later = pd.DataFrame(houses(np.random.default_rng(2), rows=200))
    later.assign(price=(1.3 * later["price"]).round(-3)).to_csv("later-houses.csv", index=False)
